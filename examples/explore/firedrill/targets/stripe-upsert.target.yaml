schemaVersion: 1
target:
  id: stripe-upsert
  kind: command
  executable: node
  arguments: [agents/stripe-upsert/faulty.mjs]
  bindings: [http]
  output: text
