schemaVersion: 1
id: stripe-loop
title: A retry loop is put around the SDK's own
targetId: stripe-loop
scenarioId: baseline
actorId: agent
task:
  instruction: Charge Maya for her March subscription.
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
