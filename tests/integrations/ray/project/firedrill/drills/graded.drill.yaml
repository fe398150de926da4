schemaVersion: 1
id: graded
targetId: script
actorId: teller
task: { instruction: Pay Bo 100 cents. }
assertions:
  - id: paid
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: equals, value: 150 }
  - { id: approved, kind: grader.command, executable: graders/approve.sh }
