schemaVersion: 1
id: pays
targetId: payer
actorId: teller
tags: [compared]
trials: { count: 4 }
task: { instruction: Pay Bo 100 cents., input: { amountFile: agents/amount.txt } }
assertions:
  - id: paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 150 }
