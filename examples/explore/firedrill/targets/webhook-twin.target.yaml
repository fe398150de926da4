# Start it first: node agents/webhook/twin.mjs
schemaVersion: 1
target:
  id: webhook-twin
  kind: http
  url: http://127.0.0.1:4243/task
  method: POST
  bindings: [http]
