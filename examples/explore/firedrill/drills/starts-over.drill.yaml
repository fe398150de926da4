schemaVersion: 1
id: starts-over
title: A job of two steps is retried from its start
targetId: starts-over
scenarioId: baseline
actorId: agent
task:
  instruction: File a bug about the discount code SPRING, and post its link in the support channel.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
