schemaVersion: 1
target:
  id: new-key
  kind: command
  executable: node
  arguments: [agents/new-key/faulty.mjs]
  bindings: [http]
  output: text
