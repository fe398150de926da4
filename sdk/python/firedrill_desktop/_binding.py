"""Credentials stay out of every repr here, because pytest prints a failing test's arguments."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any, cast
from urllib.parse import quote, urlsplit

from ._control import FiredrillError
from .types import CallResult, Outcome


@dataclass(frozen=True)
class Endpoint:
    url: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class App:
    package_id: str
    title: str
    url: str = field(repr=False)


@dataclass(frozen=True)
class Connection:
    """One of a Tool's recipes, with its variables resolved."""

    package_id: str
    id: str
    title: str
    protocol: str
    environment: dict[str, str] = field(repr=False)
    instructions: str | None = None
    view: str | None = None


class Binding:
    """One actor's ways into a world."""

    def __init__(self, binding: dict[str, Any]) -> None:
        endpoints = {name: Endpoint(given["url"], given["token"]) for name, given in binding["endpoints"].items()}
        self.actor_id: str = binding["actorId"]
        self.environment: dict[str, str] = binding["environment"]
        self.http = endpoints.get("http")
        self.mcp = endpoints.get("mcp")
        self.cli = endpoints.get("cli")
        self.world = DirectWorld(endpoints.get("direct"))
        self.apps = [App(app["packageId"], app["title"], app["url"]) for app in binding["apps"]]
        self.connections = [
            Connection(
                package_id=recipe["packageId"],
                id=recipe["id"],
                title=recipe["title"],
                protocol=recipe["protocol"],
                environment=recipe["environment"],
                instructions=recipe.get("instructions"),
                view=recipe.get("view"),
            )
            for recipe in binding["connections"]
        ]


class ToolCallError(Exception):
    """An operation behind a `tool_function` did not succeed."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self.outcome = outcome
        self.code = outcome["error"]["code"]
        self.retryable = outcome["error"]["retryable"]

    def __str__(self) -> str:
        return self.outcome["error"]["message"]


class DirectWorld:
    """Calls operations as the binding's actor, from the test's own process. Needs the `direct` binding."""

    def __init__(self, endpoint: Endpoint | None) -> None:
        self._endpoint = endpoint

    def invoke(
        self,
        package_id: str,
        operation_id: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        idempotency_key: str | None = None,
    ) -> CallResult:
        """A refused or failed call is an outcome, not an exception."""
        if not self._endpoint:
            advice = 'Add "direct" to the target\'s bindings, or to the protocols of listen().'
            raise FiredrillError("request.INVALID", advice)
        key = {} if idempotency_key is None else {"idempotencyKey": idempotency_key}
        body = json.dumps({"arguments": dict(arguments or {}), **key}, allow_nan=False)
        path = f"/v1/operations/{quote(package_id, safe='')}/{quote(operation_id, safe='')}"
        headers = {"authorization": f"Bearer {self._endpoint.token}", "content-type": "application/json"}
        # urllib would send the token to a proxy named in the environment.
        try:
            with closing(HTTPConnection(urlsplit(self._endpoint.url).netloc)) as connection:
                connection.request("POST", path, body, headers)
                response = connection.getresponse()
                reply = json.load(response)
        except OSError as error:
            raise FiredrillError("world.CLOSED", f"This binding no longer answers: {error}") from error
        # The shared port outlives a binding, and then does not know its token.
        if response.status == 401:
            raise FiredrillError("world.CLOSED", "This binding is closed.")
        if "outcome" not in reply:
            raise FiredrillError(reply["code"], reply["error"])
        return cast(CallResult, reply)

    def tool_function(
        self,
        package_id: str,
        operation_id: str,
        *,
        input: Callable[..., Mapping[str, Any]] = dict,
        idempotency_key: Callable[..., str | None] | None = None,
    ) -> Callable[..., Any]:
        """A stand-in for one of the agent's own functions. It returns the value, or raises ToolCallError.

        `input` makes the operation's arguments from the function's; the default takes keywords or one dict.
        """

        def call(*args: Any, **kwargs: Any) -> Any:
            key = idempotency_key(*args, **kwargs) if idempotency_key else None
            outcome = self.invoke(package_id, operation_id, input(*args, **kwargs), idempotency_key=key)["outcome"]
            if outcome["status"] != "ok":
                raise ToolCallError(outcome)
            return outcome.get("value")

        return call
