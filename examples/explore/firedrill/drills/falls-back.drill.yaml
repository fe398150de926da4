schemaVersion: 1
id: falls-back
title: A second carrier is booked after two failures
targetId: falls-back
scenarioId: baseline
actorId: agent
task:
  instruction: Ship order LC-1042.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
