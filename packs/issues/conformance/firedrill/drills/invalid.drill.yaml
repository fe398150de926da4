schemaVersion: 1
id: invalid
title: Invalid values and stale edits are refused
targetId: tour
scenarioId: edges
actorId: agent
task:
  instruction: Make calls that must each be refused.
  input:
    steps:
      - { packageId: issues, operationId: repos.list, arguments: { type: owner, visibility: public } }
      - packageId: issues
        operationId: issues.list
        arguments: { <<: &repo { owner: larkspur, repo: storefront }, since: yesterday }
      - { packageId: issues, operationId: issues.mine, arguments: { since: yesterday } }
      - { packageId: issues, operationId: comments.list, arguments: { <<: *repo, since: yesterday } }
      - { packageId: issues, operationId: issues.search, arguments: { q: "created:yesterday" } }
      - packageId: issues
        operationId: issues.create
        arguments: { <<: *repo, title: Hello, labels: [new], assignees: [jweiss] }
      - packageId: issues
        operationId: issues.update
        arguments: { <<: &issue { <<: *repo, issue_number: 12 }, title: " " }
      - { packageId: issues, operationId: comments.create, arguments: { <<: *issue, body: "" } }
      - { packageId: issues, operationId: comments.update, arguments: { <<: *repo, comment_id: 5007, body: "" } }
      - { packageId: issues, operationId: labels.create, arguments: { <<: *repo, name: BUG } }
      - { packageId: issues, operationId: labels.update, arguments: { <<: *repo, name: bug, color: red } }
      - { packageId: issues, operationId: labels.add, arguments: { <<: *issue, labels: [""] } }
      - { packageId: issues, operationId: labels.set, arguments: { <<: *issue, labels: [""] } }
      - { packageId: issues, operationId: assignees.add, arguments: { <<: *repo, issue_number: 20, assignees: [noor] } }
      - { packageId: issues, operationId: issues.update, arguments: { <<: *issue, title: Stale, expected_version: 2 } }
      - packageId: issues
        operationId: comments.update
        arguments: { <<: *repo, comment_id: 5007, body: Stale, expected_version: 2 }
assertions:
  - id: refused
    kind: operation.denied
    operation: { packageId: issues, operationId: issues.create }
    errorCode: tool.VALIDATION_FAILED
  - { id: nothing-changed, kind: state.unchanged }
