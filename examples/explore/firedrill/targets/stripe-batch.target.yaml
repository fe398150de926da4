schemaVersion: 1
target:
  id: stripe-batch
  kind: command
  executable: node
  arguments: [agents/stripe-batch/faulty.mjs]
  bindings: [http]
  output: text
