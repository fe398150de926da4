schemaVersion: 1
target:
  id: stripe-batch-twin
  kind: command
  executable: node
  arguments: [agents/stripe-batch/twin.mjs]
  bindings: [http]
  output: text
