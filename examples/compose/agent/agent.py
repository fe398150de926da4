"""Refunds a customer's latest charge. It is written for Stripe, and knows nothing of Firedrill."""

import stripe

stripe.api_key = "sk_live_made_up"

customer = stripe.Customer.list(email="maya.okafor@example.com").data[0]
charge = stripe.Charge.list(customer=customer.id).data[0]
refund = stripe.Refund.create(charge=charge.id, reason="duplicate")
print(f"Refunded {refund.amount} cents of {charge.id}")
