schemaVersion: 1
target:
  id: announces
  kind: command
  executable: node
  arguments: [agents/announces/faulty.mjs]
  bindings: [http]
