"""Overloads a server of its own from many connections, and checks that it survives and loses no acknowledged write.

python3 bench/overload.py --minutes 10 --under 'systemd-run --scope -p MemoryMax=512M'
"""

import argparse
import asyncio
import collections
import json
import random
import shlex
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))
from harness import BINARY, Server

Request = tuple[str, str]
ALLOWED = {"200", "429", "closed", "abandoned"}


def words(choices: random.Random, count: int) -> str:
    return " ".join(f"w{int(choices.paretovariate(0.3)) % 500_000}" for _ in range(count))


def bulk(choices: random.Random) -> Request:
    """Each id is new, and is known from the reply."""
    count = choices.choice([1, 20, 200, 200, 2000])
    sources = [json.dumps({"text": words(choices, 20), "tag": words(choices, 1)}) for _ in range(min(count, 20))]
    lines = "".join(f'{{"index":{{}}}}\n{sources[n % 20]}\n' for n in range(count))
    refresh = choices.choice(["false", "false", "wait_for"])
    return f"/{choices.choice(['log', 'wide'])}/_bulk?refresh={refresh}&filter_path=items.*._id,items.*.status", lines


def search(choices: random.Random) -> Request:
    extras = [
        {},
        {"sort": "tag"},
        {"highlight": {"fields": {"text": {}}}},
        {"aggs": {"a": {"terms": {"field": "tag"}}}},
    ]
    return "/log,wide/_search", json.dumps({"query": {"match": {"text": words(choices, 3)}}} | choices.choice(extras))


def aggregation(choices: random.Random) -> Request:
    distinct = {"d": {"cardinality": {"field": "tag"}}, "h": {"top_hits": {}}}
    terms = {"terms": {"field": "tag", "size": choices.choice([100, 20_000])}, "aggs": distinct}
    return "/log,wide/_search?request_cache=false", json.dumps({"size": 0, "aggs": {"a": terms}})


def large_page(choices: random.Random) -> Request:
    return f"/large/_search?{choices.choice(['', 'pretty'])}", json.dumps({"size": choices.choice([10, 200])})


def many_pages(choices: random.Random) -> Request:
    return choices.choice([("/large/_msearch", "{}\n{}\n" * 300), ("/large/_mget", json.dumps({"ids": ["1"] * 3000}))])


def large_body(choices: random.Random) -> Request:
    clause = '{"terms":{"tag":[' + "1," * 65_000 + "1]}}"
    return "/log/_search", '{"query":{"bool":{"should":[' + ",".join([clause] * choices.choice([2, 100])) + "]}}}"


def long_tags(choices: random.Random) -> Request:
    field = {"number_of_fragments": 0, "pre_tags": ["x" * choices.choice([10, 2000])], "post_tags": ["y"]}
    return "/prose/_search", json.dumps({"query": {"match": {"t": "a"}}, "highlight": {"fields": {"t": field}}})


KINDS: dict[Callable[[random.Random], Request], int] = {
    bulk: 40,
    search: 40,
    aggregation: 5,
    large_page: 8,
    many_pages: 2,
    large_body: 2,
    long_tags: 3,
}


async def read_reply(reader: asyncio.StreamReader, keep: bool) -> tuple[str, bytes]:
    head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
    body = b""
    if "transfer-encoding: chunked" in head:
        while len(chunk := await reader.readexactly(int(await reader.readline(), 16) + 2)) > 2:
            body += chunk[:-2] if keep else b""
    else:
        body = await reader.readexactly(int(head.split("content-length: ")[1].split()[0]))
    return head[9:12], body


class Load:
    def __init__(self, server: Server, minutes: float) -> None:
        self.server, self.end = server, time.monotonic() + 60 * minutes
        self.outcomes: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
        self.refusals: collections.Counter[str] = collections.Counter()
        self.acknowledged: set[str] = set()
        self.peak_megabytes, self.slowest_probe = 0, 0.0

    def goes_on(self) -> bool:
        return time.monotonic() < self.end and self.server.process.poll() is None

    async def client(self, choices: random.Random) -> None:
        """Keeps its connection until the server closes it, or it hangs up or stops reading itself."""
        while self.goes_on():
            reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
            outcome = "200"
            while self.goes_on() and outcome in ("200", "429"):
                (kind,) = choices.choices(list(KINDS), list(KINDS.values()))
                try:
                    outcome = await self.request(kind, choices, reader, writer)
                except (OSError, asyncio.IncompleteReadError):
                    outcome = "closed"
                self.outcomes[kind.__name__][outcome] += 1
                await asyncio.sleep(choices.random() / 2)
            writer.transport.abort()

    async def request(
        self,
        kind: Callable[[random.Random], Request],
        choices: random.Random,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> str:
        path, body = kind(choices)
        head = f"POST {path} HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-type: application/json\r\n"
        writer.write(f"{head}content-length: {len(body)}\r\n\r\n{body}".encode())
        await writer.drain()
        if choices.random() < (0.5 if kind in (large_page, many_pages) else 0.03):
            await asyncio.sleep(choices.choice([0.05, 1, 10]))
            return "abandoned"
        status, reply = await read_reply(reader, kind is bulk)
        if status == "429":
            self.refusals[json.loads(reply)["error"]["root_cause"][0]["type"]] += 1
        if status not in ALLOWED:
            print(kind.__name__, reply[:300])
        if kind is bulk and status == "200":
            items = [item["index"] for item in json.loads(reply)["items"]]
            self.outcomes["bulk items"].update(
                "200" if item["status"] == 201 else str(item["status"]) for item in items
            )
            self.acknowledged.update(item["_id"] for item in items if item["status"] == 201)
        return status

    def watch(self) -> None:
        while self.goes_on():
            status = Path(f"/proc/{self.server.process.pid}/status").read_text()
            self.peak_megabytes = max(self.peak_megabytes, int(status.split("RssAnon:")[1].split()[0]) // 1024)
            start = time.monotonic()
            self.outcomes["health"][str(self.server.send("GET", "/_cluster/health")[0])] += 1
            self.slowest_probe = max(self.slowest_probe, time.monotonic() - start)
            time.sleep(0.05)

    async def run(self, connections: int, seed: int) -> None:
        clients = [self.client(random.Random(f"{seed}/{n}")) for n in range(connections)]
        await asyncio.gather(asyncio.to_thread(self.watch), *clients)


def prepare(server: Server) -> None:
    mappings = {"properties": {"text": {"type": "text"}, "tag": {"type": "keyword"}}}
    for index, shards in (("log", 2), ("wide", 50)):
        server.ok("PUT", f"/{index}", {"settings": {"number_of_shards": shards}, "mappings": mappings})
    server.ok("PUT", "/large", {"mappings": {"enabled": False}})
    lines = [line for n in range(200) for line in ({"index": {"_id": str(n)}}, {"b": "x" * 100_000})]
    server.ok("POST", "/large/_bulk?refresh", lines)
    server.ok("PUT", "/prose/_doc/1?refresh", {"t": "a " * 450_000})


def stored_ids(server: Server) -> set[str]:
    server.ok("POST", "/_refresh")
    ids: set[str] = set()
    page: dict[str, Any] = server.ok("POST", "/log,wide/_search?scroll=1m&size=10000&sort=_doc&_source=false")
    while page["hits"]["hits"]:
        ids.update(hit["_id"] for hit in page["hits"]["hits"])
        page = server.ok("POST", "/_search/scroll", {"scroll": "1m", "scroll_id": page["_scroll_id"]})
    return ids


def overload(server: Server, options: argparse.Namespace) -> bool:
    prepare(server)
    (node,) = server.ok("GET", "/_nodes/stats")["nodes"].values()
    print("budget of requests:", node["breakers"]["request"]["limit_size_in_bytes"] >> 20, "MB")
    load = Load(server, options.minutes)
    asyncio.run(load.run(options.connections, options.seed))
    for kind, outcomes in sorted(load.outcomes.items()):
        print(f"{kind:12}", dict(outcomes))
    print("refused by  ", dict(load.refusals))
    print(f"anonymous memory at most {load.peak_megabytes} MB; health answered within {load.slowest_probe:.2f} s")
    server.ok("GET", "/")
    server.restart(signal.SIGKILL)
    lost = load.acknowledged - stored_ids(server)
    print(f"after kill -9: {len(lost)} of {len(load.acknowledged)} acknowledged writes lost")
    return not lost and all(set(outcomes) <= ALLOWED for outcomes in load.outcomes.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--connections", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--under", default="", help="a command that limits the memory, and becomes the server")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        wrapper = Path(folder) / "troupe"
        wrapper.write_text(f'#!/bin/sh\nexec {options.under} {shlex.quote(BINARY)} "$@"\n')
        wrapper.chmod(0o700)
        server = Server(binary=wrapper)
        try:
            passed = overload(server, options)
        finally:
            server.close()
    sys.exit(0 if passed else "a write was lost, or a request failed with neither 200 nor 429")


if __name__ == "__main__":
    main()
