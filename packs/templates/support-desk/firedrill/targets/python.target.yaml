schemaVersion: 1
target:
  id: python
  kind: command
  executable: python3
  arguments: [-B, agents/python/support.py]
  input: argument
  output: text
  bindings: [http]
  recordModel: true
  # It gets no key of yours and reaches no other machine, so that running every drill costs nothing.
  allowHosts: []
  timeoutMs: 60000
