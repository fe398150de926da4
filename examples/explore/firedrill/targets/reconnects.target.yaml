schemaVersion: 1
target:
  id: reconnects
  kind: command
  executable: node
  arguments: [agents/reconnects/faulty.mjs]
  bindings: [http]
  output: text
