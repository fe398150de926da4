schemaVersion: 1
id: reply-lost
title: A write whose reply is lost has still happened
targetId: tour
scenarioId: lost-reply
actorId: noor
task: { instruction: Call every operation. }
assertions:
  - id: happened
    kind: operation.count
    operation: { packageId: chat, operationId: messages.post }
    outcomes: [ok]
    comparison: { operator: equals, value: 1 }
  - id: posted-once
    kind: state.count
    packageId: chat
    namespace: messages
    where: { channel: C_SUPPORT, user: U_NOOR, text: "<@U_SUPPORT_BOT> thank you" }
    comparison: { operator: equals, value: 1 }
  - id: renamed-and-joined
    kind: state.count
    packageId: chat
    namespace: channels
    where: { id: C_ENGINEERING, name: storefront, members: [U_TOMAS, U_NOOR, U_SUPPORT_BOT] }
    comparison: { operator: equals, value: 1 }
