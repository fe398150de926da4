"""agent.py after one well-meant change: to save tokens, `list_charges` leaves out what is already refunded."""

import json

from agent import charges_of, main, read_mail, refund, reply
from agents import function_tool


@function_tool
def list_charges(order: str) -> str:
    """List an order's charges, newest first. Amounts are in cents."""
    return json.dumps([charge for charge in charges_of(order) if not charge["refunded"]])


main([read_mail, list_charges, refund, reply])
