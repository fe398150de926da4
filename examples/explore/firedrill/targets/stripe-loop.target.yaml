schemaVersion: 1
target:
  id: stripe-loop
  kind: command
  executable: node
  arguments: [agents/stripe-loop/faulty.mjs]
  bindings: [http]
  output: text
