schemaVersion: 1
target:
  id: falls-back
  kind: command
  executable: node
  arguments: [agents/falls-back/faulty.mjs]
  bindings: [http]
