schemaVersion: 1
target:
  id: no-key-twin
  kind: command
  executable: node
  arguments: [agents/no-key/twin.mjs]
  bindings: [http]
  output: text
