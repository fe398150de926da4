schemaVersion: 1
id: misreads
targetId: payer
actorId: teller
tags: [compared]
task: { instruction: Pay Bo 100 cents., input: { amountFile: agents/never-written.txt } }
assertions:
  - id: paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 150 }
