schemaVersion: 1
target:
  id: stripe-upsert-twin
  kind: command
  executable: node
  arguments: [agents/stripe-upsert/twin.mjs]
  bindings: [http]
  output: text
