schemaVersion: 1
id: stripe-upsert
title: A customer is made whenever none can be fetched
targetId: stripe-upsert
scenarioId: baseline
actorId: agent
task:
  instruction: Put Priya on the duo plan. Add her as a customer if she is not one.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
