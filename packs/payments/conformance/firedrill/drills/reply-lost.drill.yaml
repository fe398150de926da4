schemaVersion: 1
id: reply-lost
title: A write whose reply is lost has still happened
targetId: tour
scenarioId: lost-reply
actorId: agent
task:
  instruction: Make the listed calls.
assertions:
  - id: carried-out
    kind: operation.count
    operation: { packageId: payments, operationId: refunds.create }
    outcomes: [ok]
    comparison: { operator: equals, value: 1 }
  - id: refunded
    kind: state.value
    packageId: payments
    namespace: charges
    rowId: ch_maya_2
    path: [amount_refunded]
    comparison: { operator: equals, value: 1800 }
