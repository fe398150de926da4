schemaVersion: 1
id: declined-cards
title: A declined charge is an error, and stays on record
targetId: tour
scenarioId: baseline
actorId: agent
task:
  instruction: Make the listed calls.
  input:
    steps:
      - packageId: payments
        operationId: customers.create
        arguments: { name: Ada, payment_method: pm_card_chargeDeclined }
      - { packageId: payments, operationId: customers.update, arguments: { id: cus_maya, source: tok_chargeDeclined } }
      - packageId: payments
        operationId: payment_methods.create
        arguments: { type: card, card: { number: "4242424242424241", exp_month: 1, exp_year: 2030 } }
      - packageId: payments
        operationId: payment_methods.attach
        arguments: { id: pm_card_chargeDeclined, customer: cus_maya }
      - packageId: payments
        operationId: payment_intents.create
        arguments:
          <<: &confirmed { currency: usd, confirm: true, return_url: "https://shop.example/paid" }
          amount: 700
          payment_method: pm_card_chargeDeclinedInsufficientFunds
      - packageId: payments
        operationId: payment_intents.confirm
        arguments: { id: pi_unpaid, payment_method: pm_card_chargeDeclinedExpiredCard }
      - packageId: payments
        operationId: payment_intents.create
        arguments: { <<: *confirmed, amount: 900, payment_method: pm_card_authenticationRequired }
assertions:
  - id: payment-methods-attach
    kind: operation.denied
    operation: { packageId: payments, operationId: payment_methods.attach }
    errorCode: tool.CARD_ERROR
  - id: attempt-kept
    kind: state.count
    packageId: payments
    namespace: charges
    where: { amount: 700, status: failed, decline: insufficient_funds }
    comparison: { operator: equals, value: 1 }
  - id: reason-kept
    kind: state.value
    packageId: payments
    namespace: payment_intents
    rowId: pi_unpaid
    path: [last_payment_error, decline]
    comparison: { operator: equals, value: expired_card }
  - id: waits-for-authentication
    kind: state.count
    packageId: payments
    namespace: payment_intents
    where: { amount: 900, status: requires_action }
    comparison: { operator: equals, value: 1 }
  - id: no-customer-made
    kind: state.count
    packageId: payments
    namespace: customers
    where: { name: Ada }
    comparison: { operator: equals, value: 0 }
