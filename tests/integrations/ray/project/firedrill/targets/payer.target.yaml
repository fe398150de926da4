schemaVersion: 1
target: { id: payer, kind: command, bindings: [http], executable: python3, arguments: [agents/payer.py] }
