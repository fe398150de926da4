"""time_starts.py EXECUTABLE PROJECT DATA STARTS COPIES: prints the median seconds of each way to a fresh database."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Literal

from firedrill_desktop import Gym
from pydantic import BaseModel, Field


class Variant(BaseModel):
    item_id: str
    options: dict[str, str]
    available: bool
    price: float


class Product(BaseModel):
    product_id: str
    name: str
    variants: dict[str, Variant]


class Name(BaseModel):
    first_name: str
    last_name: str


class Address(BaseModel):
    address1: str
    address2: str
    city: str
    state: str
    country: str
    zip: str


class CreditCard(BaseModel):
    source: Literal["credit_card"]
    id: str
    brand: str
    last_four: str


class GiftCard(BaseModel):
    source: Literal["gift_card"]
    id: str
    balance: float


class PayPal(BaseModel):
    source: Literal["paypal"]
    id: str


class User(BaseModel):
    user_id: str
    name: Name
    address: Address
    email: str
    payment_methods: dict[str, Annotated[CreditCard | GiftCard | PayPal, Field(discriminator="source")]]
    orders: list[str]


class OrderItem(BaseModel):
    name: str
    product_id: str
    item_id: str
    price: float
    options: dict[str, str]


class Fulfillment(BaseModel):
    tracking_id: list[str]
    item_ids: list[str]


class Transaction(BaseModel):
    transaction_type: Literal["payment", "refund"]
    amount: float
    payment_method_id: str


class Order(BaseModel):
    order_id: str
    user_id: str
    address: Address
    items: list[OrderItem]
    status: str
    fulfillments: list[Fulfillment]
    payment_history: list[Transaction]


class Database(BaseModel):
    products: dict[str, Product]
    users: dict[str, User]
    orders: dict[str, Order]


def time_episodes(executable: str, root: str, count: int, order_id: str) -> dict[str, float]:
    """The first call is timed too, since a start could be quick by leaving its work to that."""
    starts, first_calls = [], []
    with Gym(root, executable=executable) as gym:
        for n in range(count):
            drill = gym.drills[n % len(gym.drills)]["id"]
            before = time.perf_counter()
            with gym.start(drill) as episode:
                started = time.perf_counter()
                answer = episode.call("get_order_details", {"order_id": order_id})
                answered = time.perf_counter()
            if answer["isError"]:
                raise RuntimeError(answer["content"])
            starts.append(started - before)
            first_calls.append(answered - started)
    return {"start": statistics.median(starts), "firstCall": statistics.median(first_calls)}


def time_database(make: Callable[[], Database], count: int) -> float:
    times = []
    for _ in range(count):
        before = time.perf_counter()
        database = make()
        times.append(time.perf_counter() - before)
        # Freeing it is not timed, as closing an episode is not.
        del database
    return statistics.median(times)


def main() -> None:
    executable, root, data, starts, copies = sys.argv[1:]
    parsed = json.loads(Path(data, "db.json").read_bytes())
    seconds = time_episodes(executable, root, int(starts), next(iter(parsed["orders"])))
    seconds["copyAndValidate"] = time_database(lambda: Database.model_validate(deepcopy(parsed)), int(copies))
    seconds["validate"] = time_database(lambda: Database.model_validate(parsed), int(copies))
    print(json.dumps(seconds))


main()
