"""Runs OpenSearch's REST tests and further cases, which are not in this repository, against a new server, and
the cases against a cluster of three too.

usage: run.py FOLDER     FOLDER holds tools/rest-suite, rest-suite/ and cases/

It fails if a test fails that known_failures.txt does not list, or passes though it is listed. Needs python3-yaml
and etcd.
"""

import contextlib
import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "e2e"))

import manual
from cluster_harness import Cluster
from harness import BINARY, ROOT, Server


def run_suite(folder, options, url):
    """The names of the tests that pass, and a line for each that fails."""
    with tempfile.NamedTemporaryFile("r") as passed:
        command = [sys.executable, "-B", folder / "tools/rest-suite", url, "--passed", passed.name, *options]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
        if not (summary := re.search(r"^[1-9]\d* passed, \d+ failed$", output, re.MULTILINE)):
            sys.exit(f"the suite did not run:\n{output}")
        print(summary[0])
        return passed.read().splitlines(), re.findall(r"^FAIL (.*)", output, re.MULTILINE)


def korean_problems(reviews, server):
    """Follows the manual's first two steps with real reviews. A search must then mark the word in nearly all that have it."""
    create, load, *_ = manual.examples((ROOT / "docs/korean.md").read_text())
    server.ok(create.method, create.path, create.body)
    subprocess.run([BINARY, "load", reviews, *load.words[3:], "--url", server.url], check=True, capture_output=True)
    texts = [json.loads(line)["review"] for line in gzip.decompress(reviews.read_bytes()).splitlines()]
    for query, stem in [("꿈", "꿈"), ("지루하다", "지루")]:
        body = {"query": {"match": {"review": query}}, "size": 10_000, "highlight": {"fields": {"review": {}}}}
        hits = server.ok("POST", "/reviews/_search", body)["hits"]["hits"]
        marked = sum(stem in "".join(re.findall("<em>(.*?)</em>", str(hit["highlight"]))) for hit in hits)
        spelled = sum(stem in text for text in texts)
        print(f"{query}: marked in {marked} of the {spelled} reviews that spell {stem}")
        if marked < 0.75 * spelled:
            yield f"too few reviews are found for {query}"


def suite_problems(folder, options, server):
    known = [line for line in (HERE / "known_failures.txt").read_text().splitlines() if line and line[0] != "#"]
    passed, failures = run_suite(folder, options, server.url)
    yield from (f"fails: {line}" for line in failures if not any(line.startswith(f"{name}: ") for name in known))
    yield from (f"passes, so take it off the list: {name}" for name in passed if name in known)


def main(folder):
    cases = ["--suite", folder / "cases"]
    with contextlib.closing(Server()) as server:
        problems = [*suite_problems(folder, [], server), *suite_problems(folder, cases, server),
                    *korean_problems(folder / "data/korean-reviews.ndjson.gz", server)]
    with contextlib.closing(Cluster()) as cluster:
        cluster.settle()
        problems += [f"on three nodes, {problem}" for problem in suite_problems(folder, cases, cluster.nodes[0])]
    return "\n".join(problems) or 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
