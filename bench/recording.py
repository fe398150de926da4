"""What recording a model's calls adds to the wait for an answer's first byte."""

import json
import os
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from threading import Semaphore, Thread
from urllib.parse import urlsplit

from .markdown import duration, header, line, target
from .measures import Settings
from .operated import expect, operate
from .projects import ACTOR, Size, bank

CALLS = 500
WORDS = 50
TARGET_SECONDS = 0.002
# In messages of 1 kB.
CONVERSATIONS = {"1 kB": 1, "100 kB": 100}

# The model holds back the rest of its answer until the first word has arrived.
first_word_arrived = Semaphore(0)


def recording(settings: Settings) -> Iterator[str]:
    yield from header(
        "First byte of a stream, after", "Direct", "Recorded", "Added", "Target", "Added, 99th percentile"
    )
    for name, length in CONVERSATIONS.items():
        pairs = time_calls(length, settings.shrunk(CALLS, at_least=10))
        direct, recorded = (statistics.median(column) for column in zip(*pairs, strict=True))
        added = [after - before for before, after in pairs]
        usual = statistics.median(added)
        yield line(
            f"A conversation of {name}",
            *(duration(seconds) for seconds in (direct, recorded, usual)),
            target(duration(TARGET_SECONDS), usual < TARGET_SECONDS),
            duration(statistics.quantiles(added, n=100, method="inclusive")[-1]),
        )


def time_calls(length: int, calls: int) -> list[tuple[float, float]]:
    """Each request is sent directly and then through the recorder, on kept connections."""
    with scripted_model() as model_url, bank(Size(rows=0)) as root, operate(root, ACTOR, keep=True) as world:
        world.listen(shared=False)
        own = {"PATH": os.environ["PATH"], "OPENAI_BASE_URL": model_url}
        recorder_url = world.request("world.intercept", recordModel=True, environment=own)["environment"][
            "OPENAI_BASE_URL"
        ]
        with closing(Client(model_url)) as direct, closing(Client(recorder_url)) as recorded:
            requests = (request(length, number) for number in range(calls))
            pairs = [(direct.time_first_byte(body), recorded.time_first_byte(body)) for body in requests]
        expect("The number of recorded calls", world.request("activity.list", kinds=["model"])["total"], calls)
    return pairs


def request(length: int, number: int) -> bytes:
    """Its last message is new, and the others are those of the request before."""
    texts = [*(f"Earlier message {index}." for index in range(length - 1)), f"Question {number}."]
    roles = cycle(["assistant", "user"] if length % 2 == 0 else ["user", "assistant"])
    messages = [{"role": next(roles), "content": text.ljust(1000, "x")} for text in texts]
    return json.dumps({"model": "scripted", "stream": True, "messages": messages}).encode()


class Client:
    def __init__(self, base_url: str) -> None:
        address = urlsplit(base_url)
        self.path = f"{address.path}/chat/completions"
        self.connection = HTTPConnection(address.netloc, timeout=30)

    def time_first_byte(self, body: bytes) -> float:
        headers = {"content-type": "application/json", "authorization": "Bearer made-up-key"}
        started = time.perf_counter()
        self.connection.request("POST", self.path, body, headers)
        response = self.connection.getresponse()
        first = response.read(1)
        seconds = time.perf_counter() - started
        first_word_arrived.release()
        expect("The answer", first + response.read(), FIRST + REST)
        return seconds

    def close(self) -> None:
        self.connection.close()


def event(delta: dict[str, str], finish_reason: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps({'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n".encode()


FIRST = event({"role": "assistant", "content": "Word"})
REST = event({"content": " word"}) * (WORDS - 1) + event({}, "stop") + b"data: [DONE]\n\n"


class Model(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
        self.wfile.write(head + chunk(FIRST))
        first_word_arrived.acquire()
        self.wfile.write(chunk(REST) + chunk(b""))


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


@contextmanager
def scripted_model() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
