"""The requests that are measured, and wrk to repeat them."""

import json
import secrets
import subprocess
import sys
import urllib.request
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from email.message import Message
from pathlib import Path

CONNECTIONS = 8
Environment = Mapping[str, str]
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Answer:
    headers: Message
    text: str


@dataclass(frozen=True)
class Work:
    """A POST, or with no body a GET. Only a 200 that holds `expected` counts.

    load.lua fills in {n}, {fresh} and {row}.
    """

    url: str
    token: str
    body: str
    expected: str
    headers: Mapping[str, str] = field(default_factory=lambda: {"Content-Type": "application/json"})
    rows: int = 1
    # Under wrk, these take turns with `token`.
    other_tokens: Sequence[str] = ()
    # The command that wrk runs under.
    launcher: Sequence[str] = ()

    def once(self) -> Answer:
        body = self.body.replace("{fresh}", secrets.token_hex(8)).replace("{row}", "0").replace("{n}", "0")
        headers = {"Authorization": f"Bearer {self.token}", **self.headers}
        with DIRECT.open(urllib.request.Request(self.url, body.encode() or None, headers), timeout=60) as reply:
            text = reply.read().decode()
            if self.expected not in text:
                raise RuntimeError(f"{self.url} answered without {self.expected}: {text[:300]}")
            return Answer(reply.headers, text)

    def repeat(self, seconds: int) -> tuple[int, float]:
        """The number of successes, and the seconds they took."""
        command = [*self.launcher, "wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "30s"]
        command += [f"--header={name}: {value}" for name, value in self.headers.items()]
        command += ["--script", str(Path(__file__).with_name("load.lua")), self.url, "--"]
        command += [self.body, self.expected, secrets.token_hex(4), str(self.rows)]
        command += [f"Bearer {token}" for token in (self.token, *self.other_tokens)]
        last_line = subprocess.check_output(command, text=True).splitlines()[-1]
        successes, failures, microseconds, first_failure = last_line.split("\t")
        if failures != "0":
            print(f"  {failures} failures were not counted. The first: {first_failure}", file=sys.stderr)
        return int(successes), int(microseconds) / 1e6

    def rate(self, seconds: int) -> float:
        """Successes a second, after a warm-up that lets a JIT settle."""
        self.repeat(max(1, seconds // 3))
        successes, taken = self.repeat(seconds)
        if successes == 0:
            raise RuntimeError(f"{self.url} gave no successful answer in {seconds} s")
        return successes / taken


def operation(env: Environment, name: str, body: object, expected: str, rows: int = 1) -> Work:
    url = f"{env['FIREDRILL_HTTP_URL']}/v1/operations/bank/{name}"
    return Work(url, env["FIREDRILL_HTTP_TOKEN"], json.dumps(body), expected, rows=rows)


def read(env: Environment, rows: int) -> Work:
    return operation(env, "accounts.get", {"arguments": {"id": "r{row}"}}, "Owner ", rows)


def write(env: Environment, _rows: int) -> Work:
    body = {"arguments": {"id": "new-{fresh}", "owner": "New"}, "idempotencyKey": "{fresh}"}
    return operation(env, "accounts.open", body, '"new-')


def scan(env: Environment, _rows: int) -> Work:
    return operation(env, "accounts.list", {"arguments": {"limit": 1000}}, "Owner ")


def mcp_call(env: Environment, rows: int) -> Work:
    call = {"name": "bank.accounts.get", "arguments": {"id": "r{row}"}}
    return replace(mcp_request(env, "tools/call", call, "Owner "), rows=rows)


def mcp_request(env: Environment, method: str, params: object, expected: str) -> Work:
    """After a handshake."""
    url, token, version = env["FIREDRILL_MCP_URL"], env["FIREDRILL_MCP_TOKEN"], "2025-11-25"
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def message(method: str, params: object, **id: str) -> str:
        return json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **id})

    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    answered = Work(url, token, message("initialize", hello, id="hello"), version, headers).once()
    headers["MCP-Protocol-Version"] = version
    if session := answered.headers["Mcp-Session-Id"]:
        headers["Mcp-Session-Id"] = session
    Work(url, token, message("notifications/initialized", {}), "", headers).once()
    return Work(url, token, message(method, params, id="{fresh}"), expected, headers)


def read_charge(origin: str, token: str, expected: str = '"amount":4800') -> Work:
    """The demo's second charge of Maya."""
    body = json.dumps({"arguments": {"id": "ch_maya_2"}})
    return Work(f"{origin}/v1/operations/payments/charges.get", token, body, expected)


def refund(origin: str, token: str, cents: int) -> Work:
    return Work(f"{origin}/v1/refunds", token, f"charge=ch_maya_2&amount={cents}", '"succeeded"', FORM)


def create_customer(origin: str, token: str) -> Work:
    return Work(f"{origin}/v1/customers", token, "name=New&email={fresh}%40example.com", '"cus_', FORM)


def read_customer(origin: str, token: str, id: str) -> Work:
    return Work(f"{origin}/v1/customers/{id}", token, "", id, {})
