"""A node with one event loop and a small budget, which is put in the state that a request needs."""

import shutil
import tempfile
import time
from dataclasses import replace

from harness import Server

from .indices import Setup
from .process import Process
from .request import Request
from .seeds import END_OF_TEST
from .trial import Trial, try_request

BUDGET = 100 << 20
# The most of it that the request which asks for its use holds.
OWN_SHARE = 128 << 10


class SetupRefused(Exception):
    pass


class Node:
    def __init__(self) -> None:
        self.server: Server | None = None
        # What has been sent to it, or None once a write has changed that.
        self.setup: Setup | None = None
        self.ids: dict[str, str] = {}
        self.needs_restart = False

    def start(self) -> None:
        self.repositories = tempfile.mkdtemp(prefix="troupe-repo-")
        settings = ("node.processors=1", f"indices.breaker.request.limit={BUDGET}b", f"path.repo={self.repositories}")
        self.server = Server(*(word for setting in settings for word in ("--set", setting)))
        self.process, self.needs_restart = Process(self.server.process.pid), False

    def close(self) -> None:
        if self.server:
            self.server.process.kill()
            self.server.process.wait()
            self.stalls()
            self.server.close(killed=True)
            shutil.rmtree(self.repositories)
        self.server, self.setup = None, None

    def empty(self) -> None:
        if not self.server or self.needs_restart or self.server.send(END_OF_TEST.method, END_OF_TEST.target)[0] != 200:
            self.close()
            self.start()
        self.setup, self.ids = None, {}

    def with_own_ids(self, request: Request) -> Request:
        for recorded, own in self.ids.items():
            request = replace(
                request, target=request.target.replace(recorded, own), body=request.body.replace(recorded, own)
            )
        return request

    def prepare(self, setup: Setup) -> None:
        if setup == self.setup:
            return
        self.empty()
        for request in map(self.with_own_ids, setup):
            self.needs_restart |= request.outlasts_indices
            status, reply = self.server.send(request.method, request.target, request.body or None)
            if status >= 300:
                raise SetupRefused(f"{str(request)[:100]}: {status} {str(reply)[:300]}")
            self.ids |= {recorded: reply[name] for name, recorded in request.ids if name in reply}
        while not self.process.is_idle():
            time.sleep(0.001)
        self.setup = setup

    def stalls(self) -> str:
        """Since the last call."""
        try:
            self.server.check_stalls()
        except AssertionError as stalls:
            return str(stalls)
        return ""

    def budget_used(self) -> int:
        (node,) = self.server.ok("GET", "/_nodes/stats/breaker")["nodes"].values()
        return node["breakers"]["request"]["estimated_size_in_bytes"]

    def run(self, setup: Setup, request: Request, patience: float) -> Trial:
        self.prepare(setup)
        trial = try_request(self.server.port, self.process, self.with_own_ids(request), patience)
        trial.stalls = self.stalls()
        if self.server.process.poll() is not None or trial.died:
            trial.died, trial.text = True, self.server.log.read_text(errors="replace")[-3000:]
        if trial.died or not trial.settled:
            self.close()
            return trial
        if not request.only_reads and trial.status not in (400, 404, 431):
            self.setup = None
            self.needs_restart |= request.outlasts_indices
        elif trial.grown > 1 << 20:
            trial.budget_held = max(0, self.budget_used() - OWN_SHARE)
        # What the allocator keeps would hide the next request's growth.
        if trial.grown > BUDGET / 2 or trial.budget_held:
            self.needs_restart, self.setup = True, None
        return trial
