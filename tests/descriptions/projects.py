"""A project with one imported description, and a world that serves it."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

FIREDRILL = str(Path(os.environ["FIREDRILL_BIN_DIR"], "firedrill").absolute())

# By Tool id.
FILES = {
    "petstore": "petstore-2.0.json",
    "resend": "resend.yaml",
    "netlify": "netlify.yaml",
    "slack": "slack.json",
    "twilio": "twilio.json",
    "intercom": "intercom.yaml",
    "discord": "discord.json",
    "asana": "asana.yaml",
    "openai": "openai.json",
    "box": "box.json",
    "github": "github.json",
}


class Project:
    def __init__(self, root, description, id, *options):
        self.root, self.description, self.id = root, description, id
        done = self.run("tool", "import", description, "--id", id, "--json", *options)
        assert done.returncode == 0, done.stdout + done.stderr
        self.imported = json.loads(done.stdout)
        self.stateful = [each for each in self.imported["endpoints"] if each["unmodelled"] is None]
        self.unmodelled = [each for each in self.imported["endpoints"] if each["unmodelled"] is not None]

    def run(self, *arguments):
        return subprocess.run([FIREDRILL, *arguments], cwd=self.root, capture_output=True, text=True)

    @contextmanager
    def start(self, *arguments):
        pipe = subprocess.PIPE
        with subprocess.Popen([FIREDRILL, *arguments], cwd=self.root, stdin=pipe, stdout=pipe, text=True) as process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGINT)

    @contextmanager
    def serve(self):
        """The variables of `firedrill serve`."""
        with self.start("serve", "--no-open", "--json") as process:
            ready = json.loads(process.stdout.readline())
            assert ready["status"] == "ready", ready
            yield ready["environment"]

    @contextmanager
    def open(self):
        with self.start("control") as process:
            yield World(process, request(process, "world.open", root=str(self.root)))


class World:
    """A world in `firedrill control`."""

    def __init__(self, process, info):
        self.process, self.info = process, info

    def request(self, method, **params):
        return request(self.process, method, worldInstanceId=self.info["worldInstanceId"], **params)


def request(process, method, **params):
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=process.stdin, flush=True)
    while "id" not in (reply := json.loads(process.stdout.readline())):
        pass
    assert "result" in reply, reply
    return reply["result"]
