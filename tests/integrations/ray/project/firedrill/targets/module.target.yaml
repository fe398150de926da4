schemaVersion: 1
target: { id: module, kind: module, bindings: [direct], module: agent.mjs }
