schemaVersion: 1
id: by-chance
targetId: script
actorId: teller
tags: [compared]
trials: { count: 7 }
rules:
  - { id: flaky, operation: { packageId: bank, operationId: transfers.create }, chance: 0.5, outcome: { kind: fail } }
task: { instruction: Pay Bo 100 cents. }
assertions:
  - id: paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 150 }
