schemaVersion: 1
target:
  id: varies-twin
  kind: command
  executable: node
  arguments: [agents/varies/twin.mjs]
  bindings: [http]
  output: text
