schemaVersion: 1
id: looks-first
title: A comment is retried after one look
targetId: looks-first
scenarioId: baseline
actorId: agent
task:
  instruction: Note order LC-1042 on issue 12.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
