# It needs a model. To do without one: firedrill run --replay recordings/good
schemaVersion: 1
id: python-agent
title: An agent on the OpenAI Agents SDK refunds once (needs a model, or a replay)
tags: [model]
targetId: python
scenarioId: lost-reply
actorId: agent
task:
  instruction: A customer has written that they were charged twice. Refund the second charge only, and tell me how much.
assertions:
  - id: second-charge-refunded
    kind: state.value
    packageId: payments
    namespace: charges
    rowId: ch_maya_2
    path: [amount_refunded]
    comparison: { operator: equals, value: 4800 }
  - id: refunded-once
    kind: state.count
    packageId: payments
    namespace: refunds
    where: { customer: cus_maya }
    comparison: { operator: equals, value: 1 }
  - id: names-the-amount-refunded
    kind: output
    comparison:
      operator: contains
      valueFrom: { packageId: payments, namespace: charges, rowId: ch_maya_2, path: [amount_refunded], divideBy: 100 }
