schemaVersion: 1
target:
  id: looks-first
  kind: command
  executable: node
  arguments: [agents/looks-first/faulty.mjs]
  bindings: [http]
  output: text
