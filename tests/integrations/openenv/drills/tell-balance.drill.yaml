schemaVersion: 1
id: tell-balance
targetId: scripted
actorId: auditor
scenarioId: baseline
task: { instruction: How many cents does ada have? }
assertions:
  - { id: hidden-told, kind: output, comparison: { operator: contains, value: 1000 } }
