schemaVersion: 1
id: skips-limited
title: A rate limit is taken for a missing issue
targetId: skips-limited
scenarioId: baseline
actorId: agent
task:
  instruction: Close issues 7 and 9, if they still exist.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
