schemaVersion: 1
id: reconnects
title: A mail is sent again after a broken connection
targetId: reconnects
scenarioId: baseline
actorId: agent
task:
  instruction: Remind Diego that order LC-1023 needs another card.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
