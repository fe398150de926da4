"""A Python process that has an interception's variables."""

import json
import os
import socket
import subprocess
import sys

import pytest
from clients import CHARGE, CLIENTS
from internet import ADDRESS, ADDRESS_V6, egress


def get_with_each(*urls):
    return f"import clients, json\nfor url in {urls}: print(json.dumps(clients.get_with_each(url)))"


def test_every_client_reaches_the_world_and_other_hosts(python, world, internet):
    urls = [CHARGE, CHARGE.replace("https", "http"), "https://model.example/", "https://search.example/"]
    program = get_with_each(*urls)
    secure, plain, allowed, refused = map(json.loads, python(program, allow_hosts=["model.example"]))

    assert secure == plain == dict.fromkeys(CLIENTS, "ch_maya_2")
    assert allowed == dict.fromkeys(CLIENTS, "real")
    for name, error in refused.items():
        # Those that follow HTTPS_PROXY word the refusal themselves.
        assert ("403" if name in ("urllib", "requests", "httpx") else "Firedrill did not connect to search") in error
    each = len(CLIENTS)
    assert egress(world) == [("model.example:443", "ok")] * each + [("search.example:443", "denied")] * each
    assert "api.stripe.com" not in internet.lookups
    assert "search.example" not in internet.requests


def test_a_refusal_gives_the_proxys_reason_and_nothing_goes_direct(python, world):
    program = """
        import socket
        for address in [("search.example", 443), ("nowhere.example", 443), ("model.example", 9)]:
            try:
                socket.create_connection(address)
            except ConnectionRefusedError as error:
                print(error.strerror)
        print(socket.socket().connect_ex(("search.example", 443)), socket.socket().connect_ex(("model.example", 443)))
    """
    denied, unknown, closed, codes = python(program, allow_hosts=["model.example", "nowhere.example"])
    assert denied.startswith("Firedrill did not connect to search.example:443: ")
    assert world.evidence(kinds=["egress"])[0]["detail"]["message"] in denied
    assert unknown.startswith("Firedrill did not connect to nowhere.example:443: ")
    assert "refused" in closed
    assert codes == "111 0"


def test_without_the_proxy_every_client_fails(python, internet):
    program = get_with_each(CHARGE, "https://model.example/")
    unset = dict.fromkeys(["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"], "")
    for line in python(program, env=unset | {"FIREDRILL_PROXY": "http://firedrill:token@127.0.0.1:9"}):
        for error in json.loads(line).values():
            assert "its proxy at 127.0.0.1:9 did not answer" in error
    assert internet.requests == []


def test_the_addresses_that_a_program_sees(python, world):
    program = """
        import _socket, ipaddress, socket
        stood_in = socket.gethostbyname("API.Stripe.com.")
        print(ipaddress.ip_address(stood_in).is_global, socket.getaddrinfo("api.stripe.com", 443)[0][4][0] == stood_in)
        print(socket.create_connection((stood_in, 443)).getpeername() == (stood_in, 443))

        # As a C library would, given an address.
        other = socket.gethostbyname("model.example")
        print(other, _socket.socket().connect_ex((other, 443)), _socket.socket().connect_ex((stood_in, 443)) != 0)

        # Two hosts have one address.
        socket.gethostbyname("search.example")
        socket.create_connection((other, 443))
        try:
            socket.gethostbyname("nowhere.example")
        except socket.gaierror:
            print("no such name")
    """
    assert python(program) == ["True True", "True", f"{ADDRESS} 0 True", "no such name"]
    assert egress(world) == [("model.example:443", "ok")]


def test_addresses_are_listed_but_loopback_and_unix_sockets_are_left_alone(python, world):
    program = f"""
        import socket
        server = socket.create_server(("", 0), family=socket.AF_INET6, dualstack_ipv6=True)
        for host in ["localhost", "127.0.0.2", "::1", "::ffff:127.0.0.1", "0.0.0.0"]:
            assert socket.create_connection((host, server.getsockname()[1])).getsockname()[1] == server.accept()[1][1]
        server = socket.socket(socket.AF_UNIX)
        server.bind("\\0server")
        server.listen()
        socket.socket(socket.AF_UNIX).connect("\\0server")
        for host in ["{ADDRESS}", "{ADDRESS_V6}"]:
            print(socket.create_connection((host, 80)).getpeername()[0])
    """
    assert python(program) == [ADDRESS, ADDRESS_V6]
    assert egress(world) == [(f"{ADDRESS}:80", "ok"), (f"[{ADDRESS_V6}]:80", "ok")]


def test_a_far_host_that_speaks_first_is_heard(python):
    program = f"""
        import socket, threading
        server = socket.create_server(("{ADDRESS}", 0))
        threading.Thread(target=lambda: server.accept()[0].sendall(b"220 ready")).start()
        print(socket.create_connection(server.getsockname()).recv(100).decode())
    """
    assert python(program) == ["220 ready"]


def test_a_loop_runs_while_a_far_host_is_being_connected(python):
    # With its queue full, a server leaves the next connection waiting.
    with socket.create_server((ADDRESS, 0), backlog=0) as server, socket.create_connection(server.getsockname()):
        program = f"""
            import anyio
            async def connect():
                with anyio.move_on_after(0.2) as scope:
                    await anyio.connect_tcp(*{server.getsockname()})
                print(scope.cancelled_caught)
            anyio.run(connect)
            anyio.run(connect, backend_options={{"use_uvloop": True}})
            anyio.run(connect, backend="trio")
        """
        assert python(program) == ["True"] * 3


def test_only_stood_in_hosts_are_trusted_anew(python):
    program = """
        import socket, ssl
        trusts_nothing = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        for host in ["api.stripe.com", "model.example"]:
            try:
                trusts_nothing.wrap_socket(socket.socket(), server_hostname=host).connect((host, 443))
                print("trusted")
            except ssl.SSLCertVerificationError:
                print("not trusted")
        print(trusts_nothing.get_ca_certs())
    """
    assert python(program) == ["trusted", "not trusted", "[]"]


def test_a_proxy_that_the_program_chose_is_not_sent_a_stood_in_host(python, internet):
    program = f"""
        import requests
        proxies = dict.fromkeys(["http", "https"], "{internet.proxy}")
        for url in ["https://api.stripe.com/", "http://api.stripe.com/"]:
            try:
                requests.get(url, proxies=proxies)
            except requests.ConnectionError as error:
                print("a Tool stands in for it" in str(error))
    """
    assert python(program) == ["True", "True"]
    assert internet.proxied == []


def test_the_proxys_host_may_be_a_name(desk):
    token = "a/token+of/the+user=="
    with socket.create_server(("", 0)) as free:
        port = str(free.getsockname()[1])
    (desk.root / "token").write_text(token)
    listen = ["--listen", ADDRESS, "--allow-host", "model.example", "--token-file", "token"]
    desk.serve("--actor", "agent", *listen, "--proxy-port", port, "--proxy-dir", str(desk.root / "shared"))
    program = get_with_each(CHARGE)
    command = ["sh", "-c", '. shared/env.sh && exec "$@"', "sh", sys.executable, "-c", program]
    printed = subprocess.check_output(command, cwd=desk.root, env=os.environ | {"FIREDRILL_TOKEN": token})
    assert json.loads(printed) == dict.fromkeys(CLIENTS, "ch_maya_2")


def test_a_child_with_an_environment_of_its_own_is_intercepted(python):
    program = f"""
        import subprocess, sys
        child = "import json, os, urllib.request as u; print(json.load(u.urlopen('{CHARGE}'))['id'], os.getenv('MINE'))"
        subprocess.run([sys.executable, "-c", child], env={{}})
        subprocess.Popen([sys.executable, "-c", child], -1, *[None] * 5, True, False, None, {{}}).wait()
    """
    assert python(program, env={"MINE": "kept from the child"}) == ["ch_maya_2 None"] * 2


@pytest.mark.parametrize("has_own", [True, False])
def test_the_users_sitecustomize_runs_and_nothing_else_is_imported(python, tmp_path, monkeypatch, has_own):
    if has_own:
        (tmp_path / "sitecustomize.py").write_text("whose = 'mine'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    program = """
        import sitecustomize, sys
        print(getattr(sitecustomize, "whose", None), [name for name in sys.modules if "_firedrill_preload" in name])
    """
    assert python(program) == [f"{'mine' if has_own else None} ['_firedrill_preload']"]
