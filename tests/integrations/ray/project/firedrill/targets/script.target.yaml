schemaVersion: 1
target:
  id: script
  kind: script
  steps:
    - packageId: bank
      operationId: transfers.create
      idempotencyKey: k
      arguments: { from: ada, to: bo, cents: 100 }
