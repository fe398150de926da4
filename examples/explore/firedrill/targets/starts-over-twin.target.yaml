schemaVersion: 1
target:
  id: starts-over-twin
  kind: command
  executable: node
  arguments: [agents/starts-over/twin.mjs]
  bindings: [http]
  output: text
