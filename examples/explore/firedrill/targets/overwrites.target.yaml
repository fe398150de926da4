schemaVersion: 1
target:
  id: overwrites
  kind: command
  executable: node
  arguments: [agents/overwrites/faulty.mjs]
  bindings: [http]
  output: text
