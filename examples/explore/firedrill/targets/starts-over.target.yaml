schemaVersion: 1
target:
  id: starts-over
  kind: command
  executable: node
  arguments: [agents/starts-over/faulty.mjs]
  bindings: [http]
  output: text
