schemaVersion: 1
target:
  id: looks-first-twin
  kind: command
  executable: node
  arguments: [agents/looks-first/twin.mjs]
  bindings: [http]
  output: text
