"""examples/retail on a small shop that is made up here. tests/retail has the benchmark's own data."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from firedrill_desktop import Gym

MAKE = Path(__file__).parents[2] / "examples/retail/make.py"
POLICY = "Be kind to customers."
HOME = {"address1": "1 Quay", "address2": "", "city": "Leith", "state": "ZZ", "country": "Nowhere", "zip": "00001"}
AWAY = {**HOME, "address1": "2 Hill"}


def variant(id, price, available=True):
    return {"item_id": id, "options": {"glaze": id}, "price": price, "available": available}


def order(id, status):
    item = {"name": "Mug", "product_id": "mug", "item_id": "red", "price": 10.1, "options": {"glaze": "red"}}
    paid = {"transaction_type": "payment", "amount": 20.2, "payment_method_id": "card"}
    fields = {"user_id": "ada", "address": HOME, "items": [item, item], "fulfillments": [], "payment_history": [paid]}
    return {"order_id": id, "status": status, **fields}


VARIANTS = [variant("red", 10.1), variant("blue", 12.3), variant("gold", 99), variant("grey", 5, available=False)]
ADA = {
    "user_id": "ada",
    "name": {"first_name": "Ada", "last_name": "Byron"},
    "address": HOME,
    "email": "Ada@example.com",
    "payment_methods": {
        "card": {"source": "credit_card", "id": "card"},
        "wallet": {"source": "paypal", "id": "wallet"},
        "gift": {"source": "gift_card", "id": "gift", "balance": 30.0},
    },
    "orders": ["#open", "#sent"],
}
DATABASE = {
    "products": {"mug": {"product_id": "mug", "name": "Mug", "variants": {one["item_id"]: one for one in VARIANTS}}},
    "users": {"ada": ADA},
    "orders": {"#open": order("#open", "pending"), "#sent": order("#sent", "delivered")},
}


def replacing(order_id, old, new, method="gift"):
    return {"order_id": order_id, "item_ids": old, "new_item_ids": new, "payment_method_id": method}


def returning(items, method):
    return {"order_id": "#sent", "item_ids": items, "payment_method_id": method}


CANCEL = ("cancel_pending_order", {"order_id": "#open", "reason": "ordered by mistake"})
PAY_BY_GIFT = ("modify_pending_order_payment", {"order_id": "#open", "payment_method_id": "gift"})
# Between them, they make each of the seven writes.
GOLD_CALLS = [
    [PAY_BY_GIFT, CANCEL],
    [
        ("modify_pending_order_address", {"order_id": "#open", **AWAY}),
        ("modify_pending_order_items", replacing("#open", ["red", "red"], ["blue", "blue"])),
    ],
    [("exchange_delivered_order_items", replacing("#sent", ["red"], ["blue"]))],
    [("return_delivered_order_items", returning(["red"], "card")), ("modify_user_address", {"user_id": "ada", **AWAY})],
    [],
]
TASKS = [
    {
        "id": str(n),
        "user_scenario": {"instructions": {"reason_for_call": f"You have wish {n}.", "task_instructions": "."}},
        "evaluation_criteria": {"actions": [{"name": name, "arguments": arguments} for name, arguments in calls]},
    }
    for n, calls in enumerate(GOLD_CALLS)
]
FILES = {"db.json": json.dumps(DATABASE), "tasks.json": json.dumps(TASKS), "policy.md": POLICY}


def make(folder, files=FILES):
    """Makes folder/out from folder/data."""
    (folder / "data").mkdir()
    for name, text in files.items():
        if text is not None:
            (folder / "data" / name).write_text(text)
    return subprocess.run([sys.executable, MAKE, "data", "out"], cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retail")
    made = make(folder)
    assert made.returncode == 0, made.stderr
    return folder / "out"


@pytest.fixture(scope="module")
def gym(root, firedrill_bin):
    with Gym(root, executable=firedrill_bin) as gym:
        yield gym


@pytest.fixture
def episode(gym):
    with gym.start("task-4") as episode:
        yield episode


def test_a_run_plays_the_gold_calls(root, firedrill_bin):
    result = json.loads(subprocess.check_output([firedrill_bin, "run", "--json"], cwd=root))
    assert [drill["verdict"] for drill in result["drills"]] == ["passed"] * len(TASKS)


@pytest.mark.parametrize("n", range(len(TASKS)))
def test_only_all_the_gold_calls_and_no_more_are_rewarded(gym, n):
    with gym.start(f"task-{n}") as episode:
        assert episode.instruction.startswith(POLICY)
        assert episode.instruction.endswith(f"You have wish {n}.")
        assert episode.input is None
        for call in GOLD_CALLS[n]:
            assert episode.grade()["reward"] == 0
            assert episode.call(*call)["error"] is None
        assert episode.grade()["reward"] == 1
        episode.call("modify_user_address", {"user_id": "ada", **HOME, "zip": "2"})
        assert episode.finish()["reward"] == 0


@pytest.mark.parametrize(
    ("name", "arguments", "value"),
    [
        ("find_user_id_by_email", {"email": "ADA@example.com"}, "ada"),
        ("find_user_id_by_name_zip", {"first_name": "ada", "last_name": "BYRON", "zip": "00001"}, "ada"),
        ("get_user_details", {"user_id": "ada"}, ADA),
        ("get_item_details", {"item_id": "blue"}, variant("blue", 12.3)),
        ("list_all_product_types", {}, {"Mug": "mug"}),
        ("calculate", {"expression": "-(1 + 2) * 3 - 8 / 4 / 2 - -.5"}, "-9.5"),
    ],
)
def test_reads(episode, name, arguments, value):
    assert episode.call(name, arguments)["value"] == value


def test_a_gift_card_pays(episode):
    episode.call(*PAY_BY_GIFT)
    assert episode.call("get_user_details", {"user_id": "ada"})["value"]["payment_methods"]["gift"]["balance"] == 9.8


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("get_order_details", {"order_id": ""}, "NOT_FOUND"),
        ("get_user_details", {"user_id": "x" * 1000}, "NOT_FOUND"),
        ("get_item_details", {"item_id": "constructor"}, "NOT_FOUND"),
        ("get_item_details", {"item_id": ""}, "NOT_FOUND"),
        ("get_item_details", {"item_id": " ".join(map(str, range(1000)))}, "NOT_FOUND"),
        ("cancel_pending_order", {"order_id": "#sent", "reason": "ordered by mistake"}, "NOT_ALLOWED"),
        ("modify_pending_order_payment", {"order_id": "#open", "payment_method_id": "constructor"}, "NOT_FOUND"),
        ("modify_pending_order_items", replacing("#open", ["red"], ["gold"]), "NOT_ALLOWED"),
        ("exchange_delivered_order_items", replacing("#sent", ["red"], ["grey"]), "NOT_ALLOWED"),
        ("exchange_delivered_order_items", replacing("#sent", ["red"], ["red"]), "NOT_ALLOWED"),
        ("return_delivered_order_items", returning(["red"] * 3, "card"), "NOT_FOUND"),
        ("return_delivered_order_items", returning(["red"], "wallet"), "NOT_ALLOWED"),
        *(
            ("calculate", {"expression": text}, "INVALID_EXPRESSION")
            for text in ["", "1 +", "(1", "1 2", "1.2.3", "1 / (2 - 2)", "Math.PI", "9" * 400, "(" * 5000]
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_is_the_tools_own_and_changes_nothing(episode, name, arguments, code):
    assert episode.call(name, arguments)["error"]["code"] == f"tool.{code}"
    assert episode.finish()["reward"] == 1


def test_amounts_round_as_in_python(episode):
    draw = random.Random(1)
    ties = [n / 8 for n in range(-9, 10)]
    near_ties = [draw.randrange(-(10**6), 10**6) / 100 + 0.005 for _ in range(100)]
    for amount in [*ties, 1.005, 2.675, *near_ties]:
        assert float(episode.call("calculate", {"expression": repr(amount)})["value"]) == round(amount, 2), amount


def with_first_task(**fields):
    return {"tasks.json": json.dumps([TASKS[0] | fields, *TASKS[1:]])}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"policy.md": None}, "data has no policy.md"),
        ({"db.json": "{"}, "db.json: Expecting property name"),
        ({"db.json": '{"flights": {}}'}, "db.json: the field 'products' is missing"),
        ({"tasks.json": "{}"}, "tasks.json: it is not a list of tasks"),
        (with_first_task(id="../x"), "entry 1: the id '../x' is not a number"),
        (with_first_task(id="1"), "entry 2: an earlier task has the id 1"),
        (with_first_task(initial_state={"a": 1}), "entry 1: it has an initial_state"),
    ],
)
def test_wrong_data_is_named_and_nothing_is_written(tmp_path, files, message):
    made = make(tmp_path, FILES | files)
    assert made.returncode == 1
    assert message in made.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_in_use_is_left_alone(tmp_path):
    mine = tmp_path / "out/firedrill.json"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert "out is in use" in make(tmp_path).stderr
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
