"""support.py after one well-meant change: to save tokens, `list_charges` leaves out what is already refunded."""

import json

import support
from agents import function_tool


@function_tool
def list_charges(order: str) -> str:
    """List an order's charges, newest first. Amounts are in cents."""
    return json.dumps([charge for charge in support.charges_of(order) if not charge["refunded"]])


support.main([support.read_mail, list_charges, support.refund, support.reply])
