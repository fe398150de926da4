schemaVersion: 1
target: { id: server, kind: http, bindings: [http], url: "http://127.0.0.1:8123/agent" }
