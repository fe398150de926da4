# Start it first: node agents/webhook/faulty.mjs
schemaVersion: 1
target:
  id: webhook
  kind: http
  url: http://127.0.0.1:4242/task
  method: POST
  bindings: [http]
