schemaVersion: 1
target:
  id: falls-back-twin
  kind: command
  executable: node
  arguments: [agents/falls-back/twin.mjs]
  bindings: [http]
