"""Rules, from the Python SDK, and their errors as the vendors' Python clients see them."""

import json
from http.client import RemoteDisconnected

import github
import pytest
import stripe
from firedrill_desktop import FiredrillError, create_local_world, types
from google.oauth2.credentials import Credentials
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler
from test_sdk import PAY, assert_fits, balances

RATE_LIMIT = {"kind": "rate-limit", "retryAfterSeconds": 7}


def rule(name, outcome, **more):
    package_id, operation_id = name.split(".", 1)
    outcome = {"kind": outcome} if isinstance(outcome, str) else outcome
    return {"operation": {"packageId": package_id, "operationId": operation_id}, "outcome": outcome, **more}


@pytest.fixture
def world(project, firedrill_bin):
    project.init("--template", "support-desk")
    with create_local_world(project.root, executable=firedrill_bin) as world:
        yield world


@pytest.fixture
def recipe(world):
    connections = world.listen("agent").connections
    return lambda recipe_id: next(each.environment for each in connections if each.id == recipe_id)


def test_a_rule_is_added_listed_and_removed(bank, firedrill_bin):
    def pay(key):
        return world.call("bank", "transfers.create", PAY, actor_id="teller", idempotency_key=key)["outcome"]["status"]

    with create_local_world(bank.root, executable=firedrill_bin) as world:
        late = rule("bank.transfers.create", "late-commit", nth=1, times=3, chance=1, when={"actorId": "teller"})
        [added] = world.add_rule(late)["rules"]
        assert (pay("a"), balances(world)) == ("tool_error", [1000, 50, 0])
        assert world.status()["rules"] == [late | {"id": added["id"], "used": 1}]
        assert_fits(world.add_rule(rule("bank.accounts.get", RATE_LIMIT, id="busy")), types.WorldStatus)

        assert [left["id"] for left in world.remove_rule(added["id"])["rules"]] == ["busy"]
        assert (pay("b"), balances(world)) == ("ok", [800, 250, 0])
        assert_fits(world.evidence(), list[types.Entry])
        with pytest.raises(FiredrillError, match="acounts"):
            world.add_rule(rule("bank.acounts.get", "fail"))


def stripe_client(recipe, retries):
    given = recipe("stripe-sdk")
    addresses = {"api": given["STRIPE_API_BASE"]}
    return stripe.StripeClient(given["STRIPE_API_KEY"], base_addresses=addresses, max_network_retries=retries).v1


def test_stripe_raises_its_own_errors(world, recipe):
    client = stripe_client(recipe, retries=0)
    for outcome, expected, status in [
        ("fail", stripe.APIError, 503),
        ("lost-reply", stripe.APIError, 504),
        ("drop", stripe.APIConnectionError, None),
        (RATE_LIMIT, stripe.RateLimitError, 429),
    ]:
        world.add_rule(rule("payments.*", outcome, times=1))
        with pytest.raises(expected) as raised:
            client.charges.retrieve("ch_maya_2")
        assert raised.value.http_status == status
    assert raised.value.headers["retry-after"] == "7"


@pytest.mark.parametrize("kind", ["drop", "lost-reply"])
def test_stripes_own_retry_refunds_once(world, recipe, kind):
    world.add_rule(rule("payments.refunds.create", kind, times=1))
    stripe_client(recipe, retries=1).refunds.create({"charge": "ch_maya_2", "amount": 100})
    first, retry = world.evidence(kinds=["operation"])
    assert (first["detail"]["ruleKind"], retry["detail"]["idempotency"]) == (kind, "replayed")


def test_slack_sees_the_wait_and_its_handler_tries_again(world, recipe):
    given = recipe("slack")
    slack = WebClient(given["SLACK_BOT_TOKEN"], base_url=given["SLACK_BASE_URL"] + "/api/", retry_handlers=[])
    world.add_rule(rule("chat.*", RATE_LIMIT, times=1))
    with pytest.raises(SlackApiError) as raised:
        slack.chat_postMessage(channel="C_SUPPORT", text="Hi")
    assert (raised.value.response["error"], raised.value.response.headers["retry-after"]) == ("ratelimited", "7")

    slack.retry_handlers.append(RateLimitErrorRetryHandler())
    world.add_rule(rule("chat.*", {"kind": "rate-limit", "retryAfterSeconds": 0}, times=1))
    assert slack.chat_postMessage(channel="C_SUPPORT", text="Hi")["ok"]


def test_pygithub_knows_the_rate_limit(world, recipe):
    given = recipe("github")
    client = github.Github(base_url=given["GITHUB_API_URL"], auth=github.Auth.Token(given["GITHUB_TOKEN"]), retry=None)
    world.add_rule(rule("issues.*", RATE_LIMIT))
    with client, pytest.raises(github.RateLimitExceededException) as raised:
        client.get_repo("larkspur/storefront")
    assert raised.value.headers["retry-after"] == "7"


@pytest.fixture
def create_labels(recipe):
    """Makes a label of each name in one Gmail batch, and gives each one's error, or None."""
    given = recipe("gmail")
    document = json.loads(get_static_doc("gmail", "v1")) | {"rootUrl": given["GMAIL_API_URL"] + "/"}

    def create(*names):
        errors = []
        batch = api.new_batch_http_request(callback=lambda _id, _answer, error: errors.append(error))
        for name in names:
            batch.add(api.users().labels().create(userId="me", body={"name": name}))
        batch.execute()
        return errors

    with build_from_document(document, credentials=Credentials(token=given["GMAIL_ACCESS_TOKEN"])) as api:
        yield create


def new_labels(world):
    return [row["value"]["name"] for row in world.state("mail", "labels") if len(row["value"]["name"]) == 1]


def test_in_a_gmail_batch_a_rule_meets_one_part(world, create_labels):
    for nth, outcome in enumerate(["fail", RATE_LIMIT, "lost-reply", {"kind": "delay", "ms": 1}], start=1):
        world.add_rule(rule("mail.labels.create", outcome, nth=nth))
    errors = create_labels(*"abcde")
    assert [error and error.status_code for error in errors] == [503, 429, 504, None, None]
    assert errors[1].resp["retry-after"] == "7"
    assert new_labels(world) == ["c", "d", "e"]


def test_a_drop_in_a_gmail_batch_loses_the_whole_answer(world, create_labels):
    # httplib2 sends a request once more by itself when its connection closes.
    world.add_rule(rule("mail.labels.create", "drop", when={"arguments": {"name": "b"}}))
    with pytest.raises(RemoteDisconnected):
        create_labels("a", "b")
    assert new_labels(world) == ["a", "b"]
