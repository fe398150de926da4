schemaVersion: 1
id: overwrites
title: Labels are written back after a failed read
targetId: overwrites
scenarioId: baseline
actorId: agent
task:
  instruction: Give issue 10 high priority.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
