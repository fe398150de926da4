schemaVersion: 1
target: { id: in-test, kind: external, bindings: [direct] }
