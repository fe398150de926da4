schemaVersion: 1
target:
  id: new-key-twin
  kind: command
  executable: node
  arguments: [agents/new-key/twin.mjs]
  bindings: [http]
  output: text
