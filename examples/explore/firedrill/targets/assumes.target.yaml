schemaVersion: 1
target:
  id: assumes
  kind: command
  executable: node
  arguments: [agents/assumes/faulty.mjs]
  bindings: [http]
  output: text
