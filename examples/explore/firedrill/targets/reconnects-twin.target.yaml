schemaVersion: 1
target:
  id: reconnects-twin
  kind: command
  executable: node
  arguments: [agents/reconnects/twin.mjs]
  bindings: [http]
  output: text
