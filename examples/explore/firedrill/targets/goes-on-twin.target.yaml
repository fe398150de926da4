schemaVersion: 1
target:
  id: goes-on-twin
  kind: command
  executable: node
  arguments: [agents/goes-on/twin.mjs]
  bindings: [http]
  output: text
