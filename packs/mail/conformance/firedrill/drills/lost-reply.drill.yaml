schemaVersion: 1
id: lost-reply
targetId: script
actorId: agent
inlineScenario:
  faults: [{ packageId: mail, faultId: lost-reply }]
task:
  instruction: Retry a lost reply with the same key.
  input:
    steps:
      - packageId: mail
        operationId: messages.send
        idempotencyKey: once
        arguments: { to: ada@example.com, subject: Hello }
      - packageId: mail
        operationId: messages.send
        idempotencyKey: once
        arguments: { to: ada@example.com, subject: Hello }
assertions:
  - id: both-succeeded
    kind: operation.count
    operation: { packageId: mail, operationId: messages.send }
    outcomes: [ok]
    comparison: { operator: equals, value: 2 }
  - id: replayed
    kind: operation.count
    operation: { packageId: mail, operationId: messages.send }
    idempotency: [replayed]
    comparison: { operator: equals, value: 1 }
  - id: sent-once
    kind: state.count
    packageId: mail
    namespace: messages
    where: { subject: Hello }
    comparison: { operator: equals, value: 1 }
