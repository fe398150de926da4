schemaVersion: 1
target:
  id: overwrites-twin
  kind: command
  executable: node
  arguments: [agents/overwrites/twin.mjs]
  bindings: [http]
  output: text
