"""The requests with which the other tests succeed, each with those that it needs before it."""

import collections
import functools
import importlib
import re
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import harness
import scenario

from .request import Json, Request, request_of

# The scenarios are read without being run. The others send what is large already, or need a cluster or a bad disk.
NOT_RECORDED = re.compile(r"test_(reference|large_|limits|memory|http|summaries|disks|cluster)")
ID_MEMBERS = ("_scroll_id", "pit_id", "task")
END_OF_TEST = Request("DELETE", "/*?expand_wildcards=all")
# In a session, it stands for data that no request of the session has made.
UNREPEATABLE = Request("", "")
LARGEST = 100_000

# The successful requests of one test, in order.
Session = list[Request]


@dataclass(frozen=True)
class Seed:
    setup: tuple[Request, ...]
    request: Request


def ids_in(reply: Json) -> tuple[tuple[str, str], ...]:
    found = ((name, reply.get(name)) for name in ID_MEMBERS) if isinstance(reply, dict) else ()
    return tuple((name, value) for name, value in found if isinstance(value, str))


def scenario_sessions() -> Iterator[Session]:
    for name in scenario.names():
        steps = (step for step, expected in scenario.expectations(name) if expected != scenario.REFUSED)
        yield [
            request_of(step.method, step.path, step.body) for step in steps if isinstance(step.body, dict | list | None)
        ]


def server_tests() -> Iterator[unittest.TestSuite]:
    for file in sorted((harness.ROOT / "tests/e2e").glob("test_*.py")):
        if not NOT_RECORDED.match(file.stem):
            for suite in unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(file.stem)):
                if all(isinstance(test, harness.ServerTest) for test in suite):
                    yield suite


def recorded_sessions() -> list[Session]:
    """Runs the end-to-end tests. Whether they pass is their own affair."""
    ended: list[Session] = []
    running: dict[harness.Client, Session] = collections.defaultdict(list)
    send, start = harness.Client.send, harness.Server.start

    def starting(server: harness.Server) -> None:
        if Path(server.data).exists():
            running[server].append(UNREPEATABLE)
        start(server)

    def recording(client: harness.Client, method: str, path: str, body: Json = None, headers: Json = None) -> Json:
        status, reply = send(client, method, path, body, headers)
        if status < 300 and not headers:
            running[client].append(request := request_of(method, path, body, ids_in(reply)))
            if request == END_OF_TEST:
                ended.append(running.pop(client))
        return status, reply

    with mock.patch.object(harness.Client, "send", recording), mock.patch.object(harness.Server, "start", starting):
        unittest.TestSuite(server_tests()).run(unittest.TestResult())
    return ended + list(running.values())


@functools.cache
def index_named(request: Request) -> str | None:
    """The one index or alias that its path names."""
    found = re.match(r"/([a-z0-9.][\w.-]*)(/|$)", request.path)
    return found[1] if found else None


@functools.cache
def is_on_any_index(request: Request) -> bool:
    return not index_named(request) and not request.path.startswith(("/_analyze", "/_scripts"))


@functools.cache
def words_of(request: Request) -> frozenset[str]:
    return frozenset(re.findall(r"[\w.-]+", str(request)))


def needed(earlier: list[Request], request: Request) -> tuple[Request, ...]:
    """Those of the earlier writes that can bear on the request: all but those to an index that it has no tie to."""
    if is_on_any_index(request):
        return tuple(earlier)
    kept, names = [], set(words_of(request))
    for write in reversed(earlier):
        if not index_named(write) or index_named(write) in names or "alias" in str(write):
            kept.append(write)
            names |= words_of(write)
    return tuple(reversed(kept))


def is_usable(request: Request) -> bool:
    try:
        return len(request) <= LARGEST and bool(request.tree and str(request).encode())
    except (ValueError, RecursionError):
        return False


def seeds_of(session: Session) -> Iterator[Seed]:
    writes: list[Request] = []
    for request in session:
        # A remote source is another server, which is gone by the time of the replay.
        if request is UNREPEATABLE or '"remote"' in request.body:
            return
        if is_usable(request):
            yield Seed(needed(writes, request), request)
        if not request.only_reads:
            writes.append(request)


def all_seeds() -> list[Seed]:
    return [seed for session in (*scenario_sessions(), *recorded_sessions()) for seed in seeds_of(session)]
