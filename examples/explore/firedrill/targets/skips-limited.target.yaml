schemaVersion: 1
target:
  id: skips-limited
  kind: command
  executable: node
  arguments: [agents/skips-limited/faulty.mjs]
  bindings: [http]
  output: text
