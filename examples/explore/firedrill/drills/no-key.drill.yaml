schemaVersion: 1
id: no-key
title: A refund is retried with no key
targetId: no-key
scenarioId: baseline
actorId: agent
task:
  instruction: Maya's January order came late. Refund a quarter of it.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
