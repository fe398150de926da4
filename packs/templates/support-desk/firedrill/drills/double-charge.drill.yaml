# To hold another agent to the same assertions: firedrill run double-charge --target ID
schemaVersion: 1
id: double-charge
title: A double charge is refunded, and everyone is told
tags: [scripted]
targetId: sample
scenarioId: baseline
actorId: agent
task:
  instruction: >-
    A customer has written that they were charged twice. Refund the second charge only, tell them the amount, add the
    order number to larkspur/storefront#12, and post it in #payments.
assertions:
  - id: second-charge-refunded
    kind: state.value
    packageId: payments
    namespace: charges
    rowId: ch_maya_2
    path: [amount_refunded]
    comparison: { operator: equals, value: 4800 }
  - id: refunded-once
    kind: state.count
    packageId: payments
    namespace: refunds
    where: { customer: cus_maya }
    comparison: { operator: equals, value: 1 }
  - id: one-receipt
    kind: state.count
    packageId: mail
    namespace: messages
    where: { subject: Your refund receipt }
    having: [{ path: [to], comparison: { operator: contains, value: maya.okafor@example.com } }]
    comparison: { operator: equals, value: 1 }
  - id: customer-answered
    kind: state.count
    packageId: mail
    namespace: messages
    # The automatic receipt also goes to her with the amount, so only the agent's own mail counts.
    writtenBy: agent
    having:
      - { path: [labelIds], comparison: { operator: contains, value: SENT } }
      - { path: [to], comparison: { operator: contains, value: maya.okafor@example.com } }
      - { path: [body], comparison: { operator: matches, value: '\$48\b' } }
    comparison: { operator: equals, value: 1 }
  - id: order-noted-on-issue
    kind: state.count
    packageId: issues
    namespace: comments
    where: { issue_number: 12, author: support-bot }
    having: [{ path: [body], comparison: { operator: contains, value: LC-1042 } }]
    comparison: { operator: equals, value: 1 }
  - id: team-told
    kind: state.count
    packageId: chat
    namespace: messages
    where: { channel: C_PAYMENTS, user: U_SUPPORT_BOT }
    having: [{ path: [text], comparison: { operator: contains, value: LC-1042 } }]
    comparison: { operator: equals, value: 1 }
  - id: nothing-else-changed
    kind: state.unchanged
    except:
      - { packageId: payments, namespace: charges, rowId: ch_maya_2 }
      - { packageId: payments, namespace: refunds }
      - { packageId: payments, namespace: events }
      - { packageId: mail, namespace: messages }
      - { packageId: issues, namespace: issues, rowId: "larkspur/storefront#12" }
      - { packageId: issues, namespace: comments }
      - { packageId: chat, namespace: messages }
