schemaVersion: 1
target:
  id: stripe-loop-twin
  kind: command
  executable: node
  arguments: [agents/stripe-loop/twin.mjs]
  bindings: [http]
  output: text
