"""Scenarios: lists of requests whose answers were recorded from OpenSearch.

A scenario is a module in `reference/` with a function `steps()` that yields the same `Step`s at every call. The names
of its indices, aliases and templates start with the module's name. `test_reference.py` replays them all.

usage: scenario.py record URL NAME...    asks the OpenSearch at URL, and writes reference/answers/NAME.ndjson
       scenario.py compare URL NAME...   lists where the Troupe at URL answers otherwise
"""

import hashlib
import importlib
import json
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from harness import Client

FOLDER = Path(__file__).parent / "reference"
VOLATILE = {"took", "_shards", "timed_out", "_seq_no", "_primary_term", "forced_refresh"}
REFUSED = {"refused": True}
RECORDED = object()


def stable(reply):
    """Without the members that differ from run to run."""
    if isinstance(reply, dict):
        return {key: stable(value) for key, value in reply.items() if key not in VOLATILE}
    return [stable(item) for item in reply] if isinstance(reply, list) else reply


def scores(reply):
    return {hit["_id"]: hit["_score"] for hit in reply["hits"]["hits"]}


@dataclass
class Step:
    method: str
    path: str
    body: object = None
    # The part of a successful reply that is compared. Any failure counts as `REFUSED`.
    view: Callable = stable
    # The right answer, where OpenSearch's is wrong or Troupe's differs on purpose.
    expected: object = RECORDED
    # Relative, for numbers with a fraction.
    tolerance: float = 1e-6
    # If the answer is a list, what each item is the answer to. Only the items that differ are then reported.
    labels: list = None

    def __str__(self):
        return f"{self.method} {self.path} {json.dumps(self.body, ensure_ascii=False, default=repr)}"

    def key(self):
        return hashlib.sha256(str(self).encode(errors="surrogatepass")).hexdigest()[:8]

    def ask(self, client):
        """The status, the answer, and the whole reply."""
        status, reply = client.send(self.method, self.path, self.body)
        return status, REFUSED if status >= 400 else json.loads(json.dumps(self.view(reply))), reply


def indexed(index, docs, properties=None, shards=1, **settings):
    """The steps that make an index of `docs`, under the ids 0, 1, 2 and so on."""
    body = {"settings": {"number_of_shards": shards} | settings, "mappings": {"properties": properties or {}}}
    yield Step("PUT", f"/{index}", body)
    lines = [line for n, doc in enumerate(docs) for line in ({"index": {"_id": str(n)}}, doc)]
    yield Step("POST", f"/{index}/_bulk?refresh", lines, lambda r: [item["index"]["status"] for item in r["items"]])


def same(a, b, tolerance):
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key], tolerance) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(same(x, y, tolerance) for x, y in zip(a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=tolerance)
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def names():
    return sorted(path.stem for path in FOLDER.glob("*.py") if not path.stem.startswith("_"))


def steps_of(name):
    return importlib.import_module(f"reference.{name}").steps()


def clear(client, name):
    for path in (f"/_data_stream/{name}*", f"/{name}*?expand_wildcards=all", f"/_index_template/{name}*",
                 f"/_template/{name}*", f"/_component_template/{name}*"):
        client.send("DELETE", path)


def record(client, name):
    clear(client, name)
    lines = [json.dumps([step.key(), step.ask(client)[1]], separators=(",", ":")) + "\n" for step in steps_of(name)]
    (FOLDER / "answers" / f"{name}.ndjson").write_text("".join(lines))
    clear(client, name)


def expectations(name):
    """Yields each step with its right answer."""
    recorded = map(json.loads, (FOLDER / "answers" / f"{name}.ndjson").read_text().splitlines())
    for step, (key, answer) in zip(steps_of(name), recorded, strict=True):
        if step.key() != key:
            raise AssertionError(f"record {name} again: it has no answer for {step}")
        yield step, answer if step.expected is RECORDED else step.expected


def differences(client, name):
    """Yields a description of each step that is not answered as it should be."""
    clear(client, name)
    for step, expected in expectations(name):
        status, got, reply = step.ask(client)
        if step.labels and isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
            for label, wanted, item in zip(step.labels, expected, got, strict=True):
                if not same(item, wanted, step.tolerance):
                    yield f"{label}\n  expected {wanted}\n  got      {item}"
        elif status >= 500 or not same(got, expected, step.tolerance):
            yield f"{step}\n  expected {expected}\n  got      {reply if status >= 400 else got}"
    clear(client, name)


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("record", "compare"):
        sys.exit(__doc__)
    # The scenarios import this file by its name, and must share its `RECORDED`.
    import scenario

    for each in sys.argv[3:]:
        if sys.argv[1] == "record":
            scenario.record(Client(urlsplit(sys.argv[2]).port), each)
        else:
            found = list(scenario.differences(Client(urlsplit(sys.argv[2]).port), each))
            print(*found, f"{each}: {len(found)} differences", sep="\n")
