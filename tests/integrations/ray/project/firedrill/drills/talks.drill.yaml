schemaVersion: 1
id: talks
targetId: script
actorId: teller
conversation: { targetId: customer }
task: { instruction: Pay Bo 100 cents. }
assertions:
  - id: paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 150 }
