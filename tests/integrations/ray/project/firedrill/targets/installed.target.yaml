schemaVersion: 1
target:
  id: installed
  kind: command
  bindings: [http]
  executable: installed-agent
  environmentFromHost: { KEY: AGENT_KEY }
