"""Starts the real binary on a free port and a scratch folder, and talks to it."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("TROUPE_BINARY", str(ROOT / "build/release/troupe"))
# Every server reads this setting from the environment. CTest gives it, as only the build knows what speed to expect.
STALLS_FAIL = "TROUPE_NODE__STALL_THRESHOLD" in os.environ
STALL = re.compile(rb"an event loop is stalled.*\n(?:    at .*\n)*|the stall has ended.*\n")


class Client:
    """Talks to a server on this machine."""

    def __init__(self, port):
        self.port = port

    def send(self, method, path, body=None, headers=None):
        """Returns the status and the body, parsed if it is JSON. A list is sent as NDJSON."""
        kind = "application/x-ndjson" if isinstance(body, list) else "application/json"
        if isinstance(body, list):
            body = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in body)
        elif isinstance(body, dict):
            body = json.dumps(body, ensure_ascii=False)
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            payload = body.encode() if isinstance(body, str) else body
            connection.request(method, path, payload, {"content-type": kind} | (headers or {}))
            reply = connection.getresponse()
            raw = reply.read()
        finally:
            connection.close()
        is_json = raw and "json" in reply.getheader("content-type", "")
        return reply.status, json.loads(raw) if is_json else raw.decode()

    def ok(self, method, path, body=None):
        status, reply = self.send(method, path, body)
        if status >= 300:
            raise AssertionError(f"{method} {path}: {status} {reply}")
        return reply


class Server(Client):
    def __init__(self, *args, binary=BINARY, data=None):
        self.args, self.binary = args, binary
        self.folder = Path(tempfile.mkdtemp(prefix="troupe-test-"))
        self.data, self.log = data or self.folder / "data", self.folder / "log"
        self.start()

    def start(self):
        if self.log.exists():
            self.check_stalls()
        self.log_checked = 0
        with self.log.open("w") as log:
            command = [self.binary, "serve", "--port", "0", "--data", self.data, *self.args]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        while not (found := re.search(r"listens on https?://[\d.]+:(\d+)\s", self.log.read_text())):
            if self.process.poll() is not None:
                raise RuntimeError(f"the server did not start:\n{self.log.read_text()}")
            time.sleep(0.005)
        self.port = int(found[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(120)
        self.check_stalls()
        return status

    def check_stalls(self):
        """Fails, with the stack, if something has held an event loop for too long since the last call."""
        with self.log.open("rb") as log:
            log.seek(self.log_checked)
            stalls = b"".join(STALL.findall(log.read())).decode()
            self.log_checked = log.tell()
        if STALLS_FAIL and "is stalled" in stalls:
            raise AssertionError(stalls)

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def close(self, killed=False):
        """Fails unless the server has not stalled, and was either `killed` or shuts down cleanly now."""
        try:
            if (status := self.stop()) != 0 and not killed:
                raise AssertionError(f"the server ended with {status}:\n{self.log.read_text()[-8000:]}")
        finally:
            self.process.kill()
            shutil.rmtree(self.folder)


class ServerTest(unittest.TestCase):
    """One server for the class; no index is left from one test to the next."""

    server_args = ()
    # Whether it gets a `path.repo`.
    has_repositories = False

    @classmethod
    def setUpClass(cls):
        args = cls.server_args
        if cls.has_repositories:
            folder = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="troupe-test-"))
            args = (*args, "--set", f"path.repo={folder}")
        cls.server = Server(*args)
        cls.addClassCleanup(cls.server.close)
        cls.send, cls.ok = staticmethod(cls.server.send), staticmethod(cls.server.ok)

    def tearDown(self):
        self.ok("DELETE", "/_data_stream/*")
        self.ok("DELETE", "/*?expand_wildcards=all")
        self.server.check_stalls()

    def create(self, index, properties=None, shards=1, **settings):
        body = {"settings": {"number_of_shards": shards} | settings, "mappings": {"properties": properties or {}}}
        self.ok("PUT", f"/{index}", body)

    def load(self, index, docs):
        """Indexes the documents under the ids 0, 1, 2 and so on, and makes them searchable."""
        lines = [line for n, doc in enumerate(docs) for line in ({"index": {"_id": str(n)}}, doc)]
        reply = self.ok("POST", f"/{index}/_bulk?refresh=true", lines)
        self.assertFalse(reply["errors"], reply["items"][:3])

    def search(self, index, body=None, params=""):
        return self.ok("POST", f"/{index}/_search?{params}", body or {})

    def ids(self, index, body=None, params=""):
        return [hit["_id"] for hit in self.search(index, body, params)["hits"]["hits"]]

    def refused(self, status, text, method, path, body=None):
        """Asserts that the request fails with that status, and that the error holds `text`."""
        got, reply = self.send(method, path, body)
        self.assertEqual(got, status, reply)
        self.assertIn(text, json.dumps(reply, ensure_ascii=False))
        return reply

    def eventually(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, "the condition never held")
            time.sleep(0.02)
        return result
