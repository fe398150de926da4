"""`with ….intercept()` in the test's own process."""

import asyncio
import contextvars
import json
import multiprocessing
import os
import shlex
import socket
import ssl
import subprocess
import sys
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler
from threading import Event, Thread

import aiohttp
import httplib2
import httpx
import pytest
import requests
import uvloop
from clients import CHARGE, CLIENTS, get_with_each, with_http_client
from firedrill_desktop import create_local_world, intercept, run_drills
from internet import ADDRESS, Server, egress

MODEL = "https://model.example/"


def calls(world):
    return len(world.evidence(kinds=["operation"]))


def in_a_thread(function):
    future = Future()

    def run():
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run).start()
    return future


def in_no_block(function, *arguments):
    return contextvars.Context().run(function, *arguments)


def test_every_client_inside_a_block_and_after_it(world, internet):
    with world.intercept("agent", allow_hosts=["model.example"]):
        assert get_with_each(CHARGE) == dict.fromkeys(CLIENTS, "ch_maya_2")
        assert get_with_each(MODEL) == dict.fromkeys(CLIENTS, "real")
        for error in get_with_each("https://search.example/").values():
            assert "Firedrill did not connect to search.example:443" in error
    assert internet.take_vendor_requests() == []
    assert "api.stripe.com" not in internet.lookups

    assert get_with_each(CHARGE) == dict.fromkeys(CLIENTS, "real")
    assert len(internet.take_vendor_requests()) == calls(world) == len(CLIENTS)
    assert len(egress(world)) == 2 * len(CLIENTS)


def test_threads_tasks_and_executors_belong_to_their_block(world):
    async def in_tasks():
        await asyncio.create_task(asyncio.to_thread(with_http_client, CHARGE))
        await asyncio.get_running_loop().run_in_executor(None, with_http_client, CHARGE)

    with world.fork() as other, ThreadPoolExecutor(1) as shared, other.intercept("agent"):
        shared.submit(with_http_client, CHARGE).result()
        with world.intercept("agent"):
            in_a_thread(lambda: in_a_thread(lambda: with_http_client(CHARGE)).result()).result()
            shared.submit(with_http_client, CHARGE).result()
            asyncio.run(in_tasks())
        assert (calls(world), calls(other)) == (4, 1)


def test_blocks_on_one_loop_share_a_pool(world):
    async def read(world, times, client, session):
        with world.intercept("agent"):
            for _ in range(times):
                assert (await client.get(CHARGE)).json()["id"] == "ch_maya_2"
                assert (await (await session.get(CHARGE)).json())["id"] == "ch_maya_2"

    async def both(other):
        async with httpx.AsyncClient() as client, aiohttp.ClientSession() as session:
            await asyncio.gather(read(world, 3, client, session), read(other, 5, client, session))

    with world.fork() as other:
        asyncio.run(both(other))
        assert (calls(world), calls(other)) == (6, 10)


def test_an_inner_block_leaves_the_outer_ones_hosts_to_it(world, tmp_path, firedrill_bin):
    chat = tmp_path / "chat"
    chat.mkdir()
    subprocess.run([firedrill_bin, "init", "--tool", "builtin:chat"], cwd=chat, check=True)
    with world.intercept("agent"), create_local_world(chat) as inner, inner.intercept():
        assert with_http_client(CHARGE) == "ch_maya_2"
        assert requests.post("https://slack.com/api/auth.test").json()["ok"]
        assert with_http_client(MODEL) == "real"
        assert (calls(world), calls(inner), egress(world), len(egress(inner))) == (1, 1, [], 1)


def use_pools_opened_before_a_block(root):
    session, old_style = requests.Session(), httplib2.Http(ca_certs=os.environ["HTTPLIB2_CA_CERTS"])
    loop, client, plain = uvloop.new_event_loop(), httpx.AsyncClient(), requests.Session()
    secure = [lambda: session.get(CHARGE).json()["id"], lambda: json.loads(old_style.request(CHARGE)[1])["id"]]

    async def open_session():
        return aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=ssl.create_default_context()))

    async def post():
        return (await (await kept.post(CHARGE)).json())["id"]

    kept = loop.run_until_complete(open_session())
    failing_once = [
        lambda: loop.run_until_complete(client.get(CHARGE)).json()["id"],
        lambda: loop.run_until_complete(post()),
        lambda: plain.get(CHARGE.replace("https", "http")).json()["id"],
    ]
    assert [get() for get in secure + failing_once] == ["real"] * 5
    with create_local_world(root) as world, world.intercept("agent"):
        assert [get() for get in secure] == ["ch_maya_2"] * 2
        for get in failing_once:
            with pytest.raises(Exception, match="Firedrill did not connect to api.stripe.com"):
                get()
            assert get() == "ch_maya_2"
    loop.run_until_complete(kept.close())


@pytest.mark.parametrize("block", ["first", "later"])
def test_a_connection_from_before_the_block_carries_nothing(desk, world, internet, block):
    if block == "first":
        program = f"import test_blocks; test_blocks.use_pools_opened_before_a_block({str(desk.root)!r})"
        subprocess.run([sys.executable, "-c", program], check=True)
    else:
        with world.intercept("agent"):
            pass
        use_pools_opened_before_a_block(desk.root)
    assert len(internet.take_vendor_requests()) == 5


def test_a_pooled_connection_to_another_host_counts_for_each_block(world):
    with requests.Session() as session, world.fork() as other:
        session.get(MODEL)
        with world.intercept("agent"):
            assert [session.get(MODEL).json()["id"] for _ in range(2)] == ["real"] * 2
        with other.intercept("agent", allow_hosts=[]), pytest.raises(requests.ConnectionError, match="Firedrill"):
            session.get(MODEL)
        assert (egress(world), egress(other)) == ([("model.example:443", "ok")], [("model.example:443", "denied")])


def test_work_that_outlives_its_block_fails(world, internet):
    ended = Event()
    session = requests.Session()
    work = [lambda: with_http_client(CHARGE), lambda: session.get(CHARGE), lambda: with_http_client(MODEL)]
    with world.listen("agent") as binding, binding.intercept():
        late = [in_a_thread(lambda do=do: ended.wait() and do()) for do in [*work, lambda: subprocess.run("true")]]
    # Code in no block leaves a real connection in the pool.
    session.get(CHARGE)
    assert internet.take_vendor_requests() == ["api.stripe.com"]
    # Nor does the work pass to the next block.
    with world.intercept("agent"):
        ended.set()
        for future in late:
            assert "block in which this work began has ended" in str(future.exception())
    assert (calls(world), internet.requests) == (0, [])


def test_code_in_no_block_while_blocks_are_open(world):
    with world.intercept("agent", allow_hosts=[]):
        assert in_no_block(with_http_client, CHARGE) == "ch_maya_2"
        assert in_no_block(with_http_client, MODEL) == "real"
        with world.fork() as other, other.intercept("agent"), pytest.raises(OSError, match="2 intercept"):
            in_no_block(with_http_client, CHARGE)
    assert (calls(world), egress(world)) == (1, [])


def test_an_address_that_a_client_kept_from_a_block_works_after_it(world):
    with world.intercept("agent"):
        kept = socket.gethostbyname("api.stripe.com")
    with socket.create_connection((kept, 443)) as connection:
        assert connection.getpeername()[0] == ADDRESS != kept


def test_the_process_has_a_proxy_of_its_own(world, internet, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", internet.proxy)
    with requests.Session() as session, world.fork() as other:
        session.get(CHARGE)
        assert internet.take_vendor_requests() == ["api.stripe.com"]
        internet.proxied.clear()
        with world.intercept("agent"):
            assert session.get(CHARGE).json()["id"] == in_no_block(session.get, CHARGE).json()["id"] == "ch_maya_2"
            assert get_with_each(CHARGE) == dict.fromkeys(CLIENTS, "ch_maya_2")
            # The first follows HTTPS_PROXY, and the second does not.
            assert session.get(MODEL).json()["id"] == with_http_client(MODEL) == "real"
            with other.intercept("agent"):
                assert session.get(CHARGE).json()["id"] == "ch_maya_2"
                with pytest.raises(requests.ConnectionError, match="2 intercept"):
                    in_no_block(session.get, CHARGE)
        assert (calls(world), calls(other)) == (2 + len(CLIENTS), 1)
    assert internet.proxied == ["model.example:443"]
    assert egress(world) == [("model.example:443", "ok")] * 2


def test_keys_are_in_the_environment_until_the_last_block_ends(world, monkeypatch):
    monkeypatch.setenv("STRIPE_API_KEY", "sk_live_MadeUpSecret")
    before = dict(os.environ)
    first, second = world.intercept("agent"), world.intercept("viewer")
    contexts = [contextvars.Context(), contextvars.Context()]
    contexts[0].run(first.__enter__)
    interception = contexts[1].run(second.__enter__)
    contexts[0].run(first.__exit__, None, None, None)
    assert dict(os.environ) == before | interception.keys
    assert os.environ["STRIPE_API_KEY"].startswith("sk_test_")
    assert interception.proxy.token not in repr(interception)
    assert os.environ["STRIPE_API_KEY"] not in repr(interception)
    contexts[1].run(second.__exit__, None, None, None)
    assert dict(os.environ) == before


def test_processes_started_in_a_block_are_intercepted(world, tmp_path):
    (tmp_path / "mine.py").write_text(f"import urllib.request; urllib.request.urlopen('{CHARGE}')")
    command = [sys.executable, str(tmp_path / "mine.py")]

    async def start():
        assert await (await asyncio.create_subprocess_exec(*command)).wait() == 0

    with world.intercept("agent"):
        subprocess.run(command, check=True)
        subprocess.run([sys.executable, "-m", "mine"], env={"PYTHONPATH": str(tmp_path)}, check=True)
        assert os.waitstatus_to_exitcode(os.system(f"{shlex.join(command)} && exit 3")) == 3
        asyncio.run(start())
        uvloop.run(start())
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(exec, (tmp_path / "mine.py").read_text(), {}).result()
        assert b"FIREDRILL_PROXY" not in in_no_block(subprocess.check_output, "env")
    assert calls(world) == 6


def count(kind, value, **fields):
    return {"id": kind, "kind": f"{kind}.count", "comparison": {"operator": "equals", "value": value}} | fields


def test_run_drills_takes_allowed_hosts(desk, add_drill):
    def agent(context):
        assert "api.stripe.com" in context.binding.interception.hosts
        assert context.binding.interception.proxy.token not in repr(context)
        with pytest.raises(ConnectionRefusedError):
            with_http_client("https://search.example/")
        return with_http_client(MODEL)

    add_drill({"kind": "external"}, [count("egress", 1, host="search.example", outcomes=["denied"])])
    run = run_drills(desk.root, drill="mine", agent=agent, allow_hosts=["model.example"])
    assert run["verdict"] == "passed", run["drills"][0]["trials"][0]["result"]


def test_a_server_that_is_an_http_target(desk, add_drill):
    class Agent(BaseHTTPRequestHandler):
        def do_POST(self):
            invocation = json.loads(self.rfile.read(int(self.headers["content-length"])))
            with intercept(invocation["interception"]):
                with_http_client(CHARGE)
            self.send_response(204)
            self.end_headers()

    with Server(("127.0.0.1", 0), Agent) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        read = count("operation", 1, operation={"packageId": "payments", "operationId": "charges.get"})
        add_drill({"kind": "http", "url": f"http://127.0.0.1:{server.server_port}/"}, [read])
        run = run_drills(desk.root, drill="mine", trials=4, concurrency=4)
        server.shutdown()
    assert run["verdict"] == "passed", run["drills"][0]["trials"][0]["result"]
