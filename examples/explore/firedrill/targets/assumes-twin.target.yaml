schemaVersion: 1
target:
  id: assumes-twin
  kind: command
  executable: node
  arguments: [agents/assumes/twin.mjs]
  bindings: [http]
  output: text
