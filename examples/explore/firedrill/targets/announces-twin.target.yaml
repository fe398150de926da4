schemaVersion: 1
target:
  id: announces-twin
  kind: command
  executable: node
  arguments: [agents/announces/twin.mjs]
  bindings: [http]
