schemaVersion: 1
id: webhook
title: A webhook's receiver ships for each delivery
targetId: webhook
scenarioId: baseline
actorId: agent
task:
  instruction: The grinder for LC-1038 is in stock. Take the payment, and ship it once that is confirmed.
# Stripe sends a refused webhook again after a minute.
settle: { maxVirtualAdvanceUs: 120000000, maxEvents: 100 }
assertions:
  - { id: no-other-host, kind: egress.count, comparison: { operator: equals, value: 0 } }
