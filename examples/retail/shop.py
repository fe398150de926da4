"""The shop's seven writes in Python, from which make.py gets the rows that each drill expects.

tool/writes.ts states the same rules, with the reasons for the odd ones. Change the two together. Having both means that
making a project needs no executable, and that a drill's expected rows do not come from the Tool that it is played on.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

Row = dict[str, Any]
# Rows by namespace and id.
Database = dict[str, dict[str, Row]]

CANCEL_REASONS = ("no longer needed", "ordered by mistake")


class Refused(Exception):
    """The call breaks a rule, and has changed nothing."""


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise Refused(rule)


class Shop:
    """One episode's view of a database, which it never alters: a row is copied when it is written."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.written: dict[tuple[str, str], Row] = {}

    def get(self, namespace: str, row_id: str) -> Row:
        row = self.written.get((namespace, row_id)) or self.database[namespace].get(row_id)
        if row is None:
            raise Refused(f"{row_id} is not among the {namespace}")
        return row

    def edit(self, namespace: str, row_id: str) -> Row:
        """There is no undo, so a write checks all its rules first."""
        if (namespace, row_id) not in self.written:
            self.written[namespace, row_id] = deepcopy(self.get(namespace, row_id))
        return self.written[namespace, row_id]

    def changes(self) -> dict[tuple[str, str], Row]:
        return {
            (namespace, row_id): row
            for (namespace, row_id), row in self.written.items()
            if row != self.database[namespace][row_id]
        }


def order_with_status(shop: Shop, order_id: str, status: str) -> Row:
    order = shop.get("orders", order_id)
    require(order["status"] == status, f"the order is not {status}")
    return order


def payment_method(shop: Shop, order: Row, method_id: str) -> Row:
    methods: dict[str, Row] = shop.get("users", order["user_id"])["payment_methods"]
    require(method_id in methods, "the user has no such payment method")
    return methods[method_id]


def check_can_pay(method: Row, amount: float) -> None:
    require(method["source"] != "gift_card" or method["balance"] >= amount, "the gift card holds too little")


def add_to_balance(shop: Shop, order: Row, method_id: str, amount: float) -> None:
    if payment_method(shop, order, method_id)["source"] == "gift_card":
        card = shop.edit("users", order["user_id"])["payment_methods"][method_id]
        card["balance"] = round(card["balance"] + amount, 2)


def record(order: Row, kind: str, amount: float, method_id: str) -> None:
    order["payment_history"].append({"transaction_type": kind, "amount": amount, "payment_method_id": method_id})


def positions_of(order: Row, item_ids: list[str]) -> list[int]:
    """An id that is named twice needs two such items."""
    unpicked = [item["item_id"] for item in order["items"]]
    positions = []
    for item_id in item_ids:
        require(item_id in unpicked, "the order holds no such item")
        positions.append(unpicked.index(item_id))
        unpicked[positions[-1]] = None
    return positions


def replacements_of(shop: Shop, order: Row, item_ids: list[str], new_item_ids: list[str]) -> dict[int, Row]:
    """The new variants, by the position in the order of the item that each replaces."""
    require(len(item_ids) == len(new_item_ids), "the lists of items differ in length")
    replacements = {}
    for position, new_id in zip(positions_of(order, item_ids), new_item_ids, strict=True):
        item = order["items"][position]
        variants = shop.get("products", item["product_id"])["variants"]
        require(new_id != item["item_id"], "an item cannot replace itself")
        require(new_id in variants and variants[new_id]["available"], "the product has no such variant available")
        replacements[position] = variants[new_id]
    return replacements


def price_difference(order: Row, replacements: dict[int, Row]) -> float:
    # Not `sum`, which from Python 3.12 on corrects the last digits, and so differs from the benchmark's.
    difference = 0.0
    for position, variant in replacements.items():
        difference += variant["price"] - order["items"][position]["price"]
    return difference


def cancel_pending_order(shop: Shop, order_id: str, reason: str) -> Row:
    order_with_status(shop, order_id, "pending")
    require(reason in CANCEL_REASONS, "the policy has no such reason")
    order = shop.edit("orders", order_id)
    for transaction in list(order["payment_history"]):
        record(order, "refund", transaction["amount"], transaction["payment_method_id"])
        add_to_balance(shop, order, transaction["payment_method_id"], transaction["amount"])
    order.update(status="cancelled", cancel_reason=reason)
    return order


def modify_pending_order_address(shop: Shop, order_id: str, **address: str) -> Row:
    order_with_status(shop, order_id, "pending")
    order = shop.edit("orders", order_id)
    order["address"] = address
    return order


def modify_pending_order_items(
    shop: Shop, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    order = order_with_status(shop, order_id, "pending")
    replacements = replacements_of(shop, order, item_ids, new_item_ids)
    difference = price_difference(order, replacements)
    check_can_pay(payment_method(shop, order, payment_method_id), difference)
    order = shop.edit("orders", order_id)
    add_to_balance(shop, order, payment_method_id, -difference)
    record(order, "payment" if difference > 0 else "refund", abs(difference), payment_method_id)
    for position, variant in replacements.items():
        last = list(replacements.values())[-1]
        order["items"][position].update(item_id=variant["item_id"], price=last["price"], options=last["options"])
    order["status"] = "pending (item modified)"
    return order


def modify_pending_order_payment(shop: Shop, order_id: str, payment_method_id: str) -> Row:
    order = order_with_status(shop, order_id, "pending")
    require(len(order["payment_history"]) == 1, "the order does not have exactly one payment")
    paid = order["payment_history"][0]
    require(paid["payment_method_id"] != payment_method_id, "the order was paid with that method")
    check_can_pay(payment_method(shop, order, payment_method_id), paid["amount"])
    order = shop.edit("orders", order_id)
    add_to_balance(shop, order, payment_method_id, -paid["amount"])
    add_to_balance(shop, order, paid["payment_method_id"], paid["amount"])
    record(order, "payment", paid["amount"], payment_method_id)
    record(order, "refund", paid["amount"], paid["payment_method_id"])
    return order


def return_delivered_order_items(shop: Shop, order_id: str, item_ids: list[str], payment_method_id: str) -> Row:
    order = order_with_status(shop, order_id, "delivered")
    is_gift_card = payment_method(shop, order, payment_method_id)["source"] == "gift_card"
    has_paid = payment_method_id == order["payment_history"][0]["payment_method_id"]
    require(is_gift_card or has_paid, "a refund goes to the method that paid, or to a gift card")
    positions_of(order, item_ids)
    order = shop.edit("orders", order_id)
    order.update(status="return requested", return_items=sorted(item_ids), return_payment_method_id=payment_method_id)
    return order


def exchange_delivered_order_items(
    shop: Shop, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    order = order_with_status(shop, order_id, "delivered")
    difference = round(price_difference(order, replacements_of(shop, order, item_ids, new_item_ids)), 2)
    check_can_pay(payment_method(shop, order, payment_method_id), difference)
    order = shop.edit("orders", order_id)
    order.update(
        status="exchange requested",
        exchange_items=sorted(item_ids),
        exchange_new_items=sorted(new_item_ids),
        exchange_payment_method_id=payment_method_id,
        exchange_price_difference=difference,
    )
    return order


def modify_user_address(shop: Shop, user_id: str, **address: str) -> Row:
    user = shop.edit("users", user_id)
    user["address"] = address
    return user


WRITES: dict[str, Callable[..., Row]] = {
    "cancel_pending_order": cancel_pending_order,
    "exchange_delivered_order_items": exchange_delivered_order_items,
    "modify_pending_order_address": modify_pending_order_address,
    "modify_pending_order_items": modify_pending_order_items,
    "modify_pending_order_payment": modify_pending_order_payment,
    "modify_user_address": modify_user_address,
    "return_delivered_order_items": return_delivered_order_items,
}
