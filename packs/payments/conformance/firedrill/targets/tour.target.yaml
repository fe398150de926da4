schemaVersion: 1
# One valid call of every operation.
target:
  id: tour
  kind: script
  steps:
    - { packageId: payments, operationId: customers.create, arguments: { name: Ada Byron, email: ada@example.com } }
    - { packageId: payments, operationId: customers.get, arguments: { id: cus_maya } }
    - { packageId: payments, operationId: customers.update, arguments: { id: cus_maya, metadata: { plan: trio } } }
    - { packageId: payments, operationId: customers.delete, arguments: { id: cus_priya } }
    - { packageId: payments, operationId: customers.list, arguments: { email: ada@example.com } }
    - { packageId: payments, operationId: customers.search, arguments: { query: 'name~"oka"' } }
    - { packageId: payments, operationId: payment_methods.create, arguments: { type: card, card: { token: tok_visa } } }
    - { packageId: payments, operationId: payment_methods.get, arguments: { id: pm_maya } }
    - { packageId: payments, operationId: payment_methods.list, arguments: { customer: cus_maya } }
    - { packageId: payments, operationId: payment_methods.attach, arguments: { id: pm_card_amex, customer: cus_maya } }
    - { packageId: payments, operationId: payment_methods.detach, arguments: { id: pm_jurgen } }
    - packageId: payments
      operationId: payment_intents.create
      arguments:
        amount: 2500
        currency: usd
        payment_method: pm_card_visa
        capture_method: manual
        confirm: true
        off_session: true
    - { packageId: payments, operationId: payment_intents.get, arguments: { id: pi_maya_1 } }
    - { packageId: payments, operationId: payment_intents.update, arguments: { id: pi_diego_1, amount: 5400 } }
    - packageId: payments
      operationId: payment_intents.confirm
      arguments: { id: pi_diego_1, payment_method: pm_card_mastercard }
    - packageId: payments
      operationId: payment_intents.capture
      arguments: { id: pi_hanako_2, amount_to_capture: 12000 }
    - { packageId: payments, operationId: payment_intents.cancel, arguments: { id: pi_unpaid } }
    - { packageId: payments, operationId: payment_intents.list, arguments: { customer: cus_maya } }
    - { packageId: payments, operationId: payment_intents.search, arguments: { query: amount>4000 } }
    - packageId: payments
      operationId: charges.create
      arguments: { amount: 1100, currency: usd, source: tok_visa }
    - { packageId: payments, operationId: charges.capture, arguments: { id: ch_held } }
    - { packageId: payments, operationId: balance.get }
    - { packageId: payments, operationId: charges.get, arguments: { id: ch_maya_2 } }
    - { packageId: payments, operationId: charges.update, arguments: { id: ch_maya_2, description: Duplicate } }
    - { packageId: payments, operationId: charges.list, arguments: { customer: cus_maya } }
    - { packageId: payments, operationId: charges.search, arguments: { query: 'status:"failed"' } }
    - { packageId: payments, operationId: refunds.create, arguments: { charge: ch_maya_2, amount: 1800 } }
    - { packageId: payments, operationId: refunds.get, arguments: { id: re_priya_1 } }
    - { packageId: payments, operationId: refunds.update, arguments: { id: re_priya_1, metadata: { ticket: "9" } } }
    - { packageId: payments, operationId: refunds.list, arguments: { charge: ch_maya_2 } }
    - { packageId: payments, operationId: events.get, arguments: { id: evt_maya_1_paid } }
    - { packageId: payments, operationId: events.list, arguments: { type: charge.* } }
