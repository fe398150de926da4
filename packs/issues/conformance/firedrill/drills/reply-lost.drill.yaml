schemaVersion: 1
id: reply-lost
title: A write whose reply is lost has still happened
targetId: tour
scenarioId: lost-reply
actorId: agent
task: { instruction: Call every operation. }
assertions:
  - id: carried-out
    kind: operation.count
    operation: { packageId: issues, operationId: comments.create }
    outcomes: [ok]
    comparison: { operator: equals, value: 1 }
  - id: issue-worked-on
    kind: state.count
    packageId: issues
    namespace: issues
    where: { number: 14, author: support-bot, state: closed, labels: [refunded], assignees: [tomas], comments: 1 }
    comparison: { operator: equals, value: 1 }
  - id: commented-once
    kind: state.count
    packageId: issues
    namespace: comments
    where: { issue_number: 14, body: Refunded the second charge. }
    comparison: { operator: equals, value: 1 }
