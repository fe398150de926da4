schemaVersion: 1
target:
  id: varies
  kind: command
  executable: node
  arguments: [agents/varies/faulty.mjs]
  bindings: [http]
  output: text
