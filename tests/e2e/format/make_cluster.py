"""Writes what a cluster of three nodes leaves behind when it is killed, for test_older_cluster.py.

The archive holds each node's data folder, etcd's, a repository, and `answers.json`: what the cluster answered last.
Run from tests/e2e, with TROUPE_BINARY naming release 0.1.0:  python3 -m format.make_cluster format/cluster/1.tar.gz
"""

import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from cluster_harness import Cluster, wait_until
from format.archive import pack

DEFINITIONS = {
    "/_template/legacy": {"index_patterns": ["legacy-*"], "settings": {"number_of_shards": 2}},
    "/_component_template/part": {"template": {"mappings": {"properties": {"level": {"type": "keyword"}}}}},
    "/_index_template/composed": {"index_patterns": ["composed-*"], "composed_of": ["part"], "priority": 5},
    "/_scripts/raise": {"script": {"lang": "painless", "source": "ctx._source.price += params.by"}},
    "/_snapshot/vault": {"type": "fs", "settings": {"location": "vault"}},
    "/_cluster/settings": {
        "persistent": {"search.max_buckets": 5000},
        "transient": {"cluster.routing.allocation.cluster_concurrent_rebalance": 3},
    },
}
TRANSFORM = {
    "continuous": True,
    "schedule": {"interval": {"period": 1, "unit": "Seconds"}},
    "source_index": "sales",
    "target_index": "totals",
    "groups": [{"terms": {"source_field": "shelf"}}],
    "aggregations": {"sum": {"sum": {"field": "price"}}},
}
# Shards and replicas.
INDICES = {"alone": (3, 0), "sales": (3, 1), "everywhere": (3, 2), "shut": (1, 1), "gone": (1, 2)}
ALIASES = {"sales": {"current": {"is_write_index": True}, "first-shelf": {"filter": {"term": {"shelf": "s0"}}}}}

folder = Path(tempfile.mkdtemp(prefix="troupe-fixture-"))
cluster = Cluster(3, node_args=("--set", f"path.repo={folder}"))
first, second, third = cluster.nodes


def write(index, numbers):
    lines = []
    for n in numbers:
        item = {"name": "red kettle" if n % 2 else "빨간 주전자", "shelf": f"s{n % 3}", "price": n}
        lines += [{"index": {"_id": str(n)}}, item]
    assert not first.ok("POST", f"/{index}/_bulk?refresh", lines)["errors"]


def delete(index, number):
    first.ok("DELETE", f"/{index}/_doc/{number}?refresh")


def documents(index):
    return [cluster.documents(index, f"_shards:{shard}%7C_primary") for shard in range(INDICES[index][0])]


def kill(node):
    node.stop(signal.SIGKILL)
    first.ok("GET", "/_cluster/health/sales,everywhere?wait_for_nodes=2&wait_for_status=yellow&timeout=100s")
    for index in "sales", "everywhere":
        wait_until(lambda index=index: all(copy["node"] != node.name for copy in cluster.copies(index)), "a failover")


def summed_up():
    first.send("POST", "/totals/_refresh")
    status, reply = first.send("GET", "/totals/_search")
    return status == 200 and sum(hit["_source"]["_doc_count"] for hit in reply["hits"]["hits"])


for path, body in DEFINITIONS.items():
    first.ok("PUT", path, body)
for index, (shards, replicas) in INDICES.items():
    settings = {"number_of_shards": shards, "number_of_replicas": replicas}
    mappings = {"properties": {"name": {"type": "text"}, "shelf": {"type": "keyword"}, "price": {"type": "long"}}}
    first.ok("PUT", f"/{index}", {"settings": settings, "mappings": mappings, "aliases": ALIASES.get(index, {})})
    cluster.settle()
    write(index, range(30))
    delete(index, 7)
first.ok("POST", "/_flush")
first.ok("PUT", "/_snapshot/vault/early?wait_for_completion=true", {"indices": "sales"})
stored = {"shut": documents("shut")}
first.ok("POST", "/shut/_close")

# The primaries that take over write in a later term.
kill(second)
for index in "sales", "everywhere":
    write(index, range(30, 45))
second.start()
cluster.settle()
first.ok("PUT", "/_plugins/_transform/totals", {"transform": TRANSFORM})
first.ok("POST", "/_plugins/_transform/totals/_start")
wait_until(lambda: summed_up() == 44, "the transform")
cluster.settle()

# From here on, writes stay in the logs.
write("alone", range(25, 40))
delete("alone", 8)
stored["alone"] = documents("alone")

# The third node misses the deletion of an index, and the last writes.
kill(third)
gone = first.ok("GET", "/gone/_settings")["gone"]["settings"]["index"]["uuid"]
first.ok("DELETE", "/gone")
paths = [*DEFINITIONS, "/_snapshot/vault/early", "/_plugins/_transform/totals", "/_alias"]
paths += [f"/{index}" for index in INDICES if index != "gone"]
metadata = {path: first.ok("GET", path) for path in paths}
write("everywhere", range(40, 55))
delete("everywhere", 8)
write("sales", range(45, 55))
stored |= {index: documents(index) for index in ("sales", "everywhere")}
uuid = first.ok("GET", "/")["cluster_uuid"]
answers = {"cluster_uuid": uuid, "metadata": metadata, "documents": stored, "gone": gone}
cluster.etcd.kill()
for node in first, second:
    node.stop(signal.SIGKILL)

(folder / "answers.json").write_text(json.dumps(answers, ensure_ascii=False, indent=1))
for node in cluster.nodes:
    shutil.move(node.data, folder / node.name)
shutil.copytree(cluster.etcd.folder / "data", folder / "etcd", ignore=shutil.ignore_patterns("*.tmp"))
# etcd allocates 64 MB for a log, and reads it up to the first zeros.
(log,) = (folder / "etcd").rglob("*.wal")
log.write_bytes(log.read_bytes().rstrip(b"\0") + bytes(64))
pack(folder, sorted(path.name for path in folder.iterdir()), sys.argv[1])
cluster.close()
shutil.rmtree(folder)
