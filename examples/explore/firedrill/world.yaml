schemaVersion: 1
id: planted-faults
title: Larkspur Coffee, and agents with one fault each

starters: [mail, payments, issues, chat]

actors:
  - id: agent
    grants:
      - { packageId: shipping, operationId: "*" }
      - { packageId: mail, operationId: "*" }
      - { packageId: payments, operationId: "*" }
      - { packageId: issues, operationId: "*" }
      - { packageId: chat, operationId: "*" }
