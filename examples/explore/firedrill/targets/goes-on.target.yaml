schemaVersion: 1
target:
  id: goes-on
  kind: command
  executable: node
  arguments: [agents/goes-on/faulty.mjs]
  bindings: [http]
  output: text
