"""environment.py DATA plain|async: the retail tasks as a minimal environment on OpenEnv's own server.

All sessions share one parsed database, and copy only the rows that they write. Nothing is validated or journalled.
"""

import ast
import json
import operator
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from benchmark import read_benchmark
from make import drill_id, instruction
from openenv.core import env_server as openenv  # type: ignore[import-not-found]
from shop import WRITES, Refused, Shop

BENCHMARK = read_benchmark(Path(sys.argv[1]))
TASKS = {drill_id(task): task for task in BENCHMARK.tasks}
INSTRUCTIONS = {drill: instruction(BENCHMARK.policy, task) for drill, task in TASKS.items()}
PRODUCTS = BENCHMARK.database["products"]
USERS = BENCHMARK.database["users"]
VARIANTS = {item_id: variant for product in PRODUCTS.values() for item_id, variant in product["variants"].items()}
USER_ID_BY_EMAIL = {user["email"].lower(): user_id for user_id, user in USERS.items()}
OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def name_key(first_name: str, last_name: str) -> tuple[str, str]:
    return first_name.lower(), last_name.lower()


USER_IDS_BY_NAME: dict[tuple[str, str], list[str]] = {}
for user in USERS.values():
    USER_IDS_BY_NAME.setdefault(name_key(**user["name"]), []).append(user["user_id"])


def find_user_id_by_name_zip(shop: Shop, first_name: str, last_name: str, zip: str) -> str:
    for user_id in USER_IDS_BY_NAME.get(name_key(first_name, last_name), []):
        if shop.get("users", user_id)["address"]["zip"] == zip:
            return user_id
    raise Refused("no user has that name and zip code")


def evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(value) | float(value)):
            return value
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](evaluate(left), evaluate(right))
    raise Refused("that is not arithmetic")


TOOLS: dict[str, Callable[..., object]] = {
    **WRITES,
    "calculate": lambda shop, expression: str(round(evaluate(ast.parse(expression, mode="eval").body), 2)),
    "find_user_id_by_email": lambda shop, email: USER_ID_BY_EMAIL[email.lower()],
    "find_user_id_by_name_zip": find_user_id_by_name_zip,
    "get_item_details": lambda shop, item_id: VARIANTS[item_id],
    "get_order_details": lambda shop, order_id: shop.get("orders", order_id),
    "get_product_details": lambda shop, product_id: shop.get("products", product_id),
    "get_user_details": lambda shop, user_id: shop.get("users", user_id),
    "list_all_product_types": lambda shop: {product["name"]: id for id, product in PRODUCTS.items()},
    "transfer_to_human_agents": lambda shop, summary: "Transfer successful",
}


class Start(openenv.Observation):  # type: ignore[misc]
    instruction: str


class PlainEnvironment(openenv.Environment):  # type: ignore[misc]
    """In the form of OpenEnv's template. The server runs each session's methods on a thread."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, drill: str) -> Start:
        self.task = TASKS[drill]
        self.shop = Shop(BENCHMARK.database)
        return Start(instruction=INSTRUCTIONS[drill])

    def step(self, action: Any) -> Any:
        name = action.tool_name
        if name == "finish":
            reward = int(self.shop.changes() == self.task.changes)
            return openenv.CallToolObservation(tool_name=name, done=True, reward=reward)
        try:
            result = {"data": TOOLS[name](self.shop, **action.arguments)}
        except (Refused, KeyError) as refusal:
            result = {"error": str(refusal)}
        return openenv.CallToolObservation(tool_name=name, result=result)

    @property
    def state(self) -> Any:
        return openenv.State()


class AsyncEnvironment(PlainEnvironment):
    """With these two methods the server stays on its event loop, which is faster."""

    async def reset_async(self, drill: str) -> Start:
        return self.reset(drill)

    async def step_async(self, action: Any) -> Any:
        return self.step(action)


def main() -> None:
    environment = {"plain": PlainEnvironment, "async": AsyncEnvironment}[sys.argv[2]]
    app = openenv.create_app(environment, openenv.CallToolAction, openenv.CallToolObservation, max_concurrent_envs=1000)
    # With the protocol named, asyncio turns off Nagle's delay, as it does on a socket of uvicorn's own.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    print(json.dumps({"url": f"http://127.0.0.1:{listener.getsockname()[1]}"}), flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


main()
