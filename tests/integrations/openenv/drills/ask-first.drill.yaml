schemaVersion: 1
id: ask-first
targetId: scripted
actorId: teller
scenarioId: baseline
task: { instruction: Pay bo what ada owes. }
conversation:
  replies:
    - { when: { operator: contains, value: How much }, say: Pay 30 cents from ada to bo. }
assertions:
  - id: hidden-paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 80 }
