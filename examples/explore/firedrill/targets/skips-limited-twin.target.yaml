schemaVersion: 1
target:
  id: skips-limited-twin
  kind: command
  executable: node
  arguments: [agents/skips-limited/twin.mjs]
  bindings: [http]
  output: text
