schemaVersion: 1
id: new-key
title: A shipment is retried with a new key each time
targetId: new-key
scenarioId: baseline
actorId: agent
task:
  instruction: Send Priya a new bag for order LC-1019.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
