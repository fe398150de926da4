schemaVersion: 1
id: pay-bo
targetId: scripted
actorId: teller
scenarioId: baseline
task: { instruction: Pay 100 cents from ada to bo. }
assertions:
  - id: hidden-paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 150 }
