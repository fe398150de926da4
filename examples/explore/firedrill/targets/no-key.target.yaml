schemaVersion: 1
target:
  id: no-key
  kind: command
  executable: node
  arguments: [agents/no-key/faulty.mjs]
  bindings: [http]
  output: text
