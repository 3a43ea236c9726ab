"""A real etcd and several nodes, each a process of its own, and clients that check what the cluster promises."""

import base64
import contextlib
import http.client
import json
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from collections import defaultdict
from pathlib import Path

from harness import Server

NEEDS_ETCD = "etcd is not on the PATH; install etcd-server to test clusters"
CONNECTION_ERRORS = (OSError, http.client.HTTPException)


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still waiting for {what}")
        time.sleep(0.05)
    return result


def free_urls(count):
    with contextlib.ExitStack() as held:
        ports = [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return [f"http://127.0.0.1:{port}" for port in ports]


class Etcd:
    def __init__(self, url=None, peer_url=None, **options):
        self.folder = Path(tempfile.mkdtemp(prefix="troupe-etcd-"))
        free = free_urls(2)
        self.url, self.peer_url, self.options = url or free[0], peer_url or free[1], options
        self.start()

    @classmethod
    def several(cls, count):
        """The members of one etcd."""
        urls = free_urls(2 * count)
        everyone = {"initial-cluster": ",".join(f"m{n}={urls[count + n]}" for n in range(count))}
        return [cls(urls[n], urls[count + n], name=f"m{n}", **everyone) for n in range(count)]

    def start(self):
        options = {
            "data-dir": self.folder / "data",
            "listen-client-urls": self.url,
            "advertise-client-urls": self.url,
            "listen-peer-urls": self.peer_url,
            "initial-advertise-peer-urls": self.peer_url,
            "initial-cluster": f"default={self.peer_url}",
        } | self.options
        with (self.folder / "log").open("a") as log:
            command = ["etcd", *(f"--{name}={value}" for name, value in options.items())]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    def call(self, path, **request):
        """Encodes the keys and the value."""
        for name in request.keys() & {"key", "range_end", "value"}:
            request[name] = base64.b64encode(request[name].encode()).decode()
        with contextlib.closing(http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=60)) as connection:
            connection.request("POST", f"/v3/{path}", json.dumps(request))
            return json.load(connection.getresponse())

    def put(self, key, value):
        assert "error" not in self.call("kv/put", key=key, value=value)

    def held_keys(self):
        found = self.call("kv/range", key="troupe/", range_end="troupe0", keys_only=True)
        return [base64.b64decode(pair["key"]).decode() for pair in found.get("kvs", [])]

    def leads(self):
        with contextlib.suppress(*CONNECTION_ERRORS):
            status = self.call("maintenance/status")
            return "leader" in status and status["leader"] == status["header"]["member_id"]
        return False

    def await_ready(self):
        wait_until(self.leads, "etcd to start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder)


class Cluster:
    def __init__(self, size=3, etcd=None, node_args=()):
        self.etcd, self.nodes, self.node_args = etcd or Etcd(), [], node_args
        try:
            for _ in range(size):
                self.add_node()
        except BaseException:
            self.close()
            raise

    def start_node(self, *args, **options):
        return Server(*args, *self.node_args, **options)

    def add_node(self, *args, **options):
        node = self.start_node("--etcd", self.etcd.url, "--node-name", f"node-{len(self.nodes) + 1}", *args, **options)
        node.name = f"node-{len(self.nodes) + 1}"
        self.nodes.append(node)
        return node

    def close(self):
        """Fails unless every node that should run does, and shuts down cleanly."""
        self.etcd.close()
        problems = []
        for node in self.nodes:
            node.process.send_signal(signal.SIGCONT)
            try:
                node.close(killed=node.process.poll() == -signal.SIGKILL)
            except (AssertionError, subprocess.TimeoutExpired) as problem:
                problems.append(problem)
        if problems:
            raise problems[0]

    def copies(self, index, via=None):
        return (via or self.nodes[0]).ok("GET", f"/_cat/shards/{index}?format=json&h=shard,prirep,state,node")

    def holder(self, index, role):
        """The node with the primary ("p") or a replica ("r") of shard 0."""
        name = next(copy["node"] for copy in self.copies(index) if (copy["shard"], copy["prirep"]) == ("0", role))
        return next(node for node in self.nodes if node.name == name)

    def settle(self):
        """Waits until every node sees all nodes, and every copy started."""
        wishes = f"wait_for_status=green&wait_for_no_relocating_shards&wait_for_nodes={len(self.nodes)}&timeout=100s"
        for node in self.nodes:
            node.ok("GET", f"/_cluster/health?{wishes}")

    def documents(self, index, preference):
        """The id, sequence number, term and source of every document of the chosen copies."""
        node, found = self.nodes[0], {}
        body = {"size": 5000, "sort": "_doc", "seq_no_primary_term": True}
        page = node.ok("POST", f"/{index}/_search?scroll=1m&preference={preference}", body)
        while hits := page["hits"]["hits"]:
            found |= {hit["_id"]: (hit["_seq_no"], hit["_primary_term"], hit["_source"]) for hit in hits}
            page = node.ok("POST", "/_search/scroll", {"scroll_id": page["_scroll_id"], "scroll": "1m"})
        node.ok("DELETE", "/_search/scroll", {"scroll_id": page["_scroll_id"]})
        return found


class Traffic:
    """Writes and searches through every node until `finish`, on an index that has one replica by default."""

    ANCHORS = 30

    def __init__(self, cluster, index, pause=0.02, **settings):
        self.cluster, self.index, self.pause = cluster, index, pause
        self.acknowledged, self.checked, self.problems, self.stopping = set(), set(), [], False
        first = cluster.nodes[0]
        first.ok("PUT", f"/{index}?wait_for_active_shards=all", {"settings": {"number_of_shards": 3} | settings})
        anchors = [line for n in range(self.ANCHORS) for line in ({"index": {"_id": f"a{n}"}}, {"anchor": True})]
        assert not first.ok("POST", f"/{index}/_bulk?refresh", anchors)["errors"]
        self.threads = [threading.Thread(target=self.run, args=(node,), daemon=True) for node in cluster.nodes]
        for thread in self.threads:
            thread.start()

    def run(self, node):
        count = 0
        while not self.stopping:
            count += 1
            lines = [line for n in range(6) for line in ({"index": {"_id": f"{node.name}-{count}-{n}"}}, {"n": n})]
            try:
                status, reply = node.send("POST", f"/{self.index}/_bulk", lines)
                items = [item["index"] for item in reply["items"]] if status == 200 else []
                self.acknowledged.update([item["_id"] for item in items if item["status"] < 300])
                status, reply = node.send("GET", f"/{self.index}/_search?q=anchor:true&size=1")
                if status == 200 and reply["hits"]["total"]["value"] != self.ANCHORS:
                    self.problems.append(f"a search left documents out: {reply}")
            except TimeoutError:
                self.problems.append(f"{node.name} never answered a request")
            except CONNECTION_ERRORS:
                pass
            time.sleep(self.pause)

    def await_writes(self, via):
        """Returns the seconds until a write to every shard is acknowledged."""
        start = time.monotonic()
        lines = [line for n in range(self.ANCHORS) for line in ({"index": {"_id": f"probe{n}"}}, {})]

        def succeeds():
            status, reply = via.send("POST", f"/{self.index}/_bulk", lines)
            return status == 200 and not reply["errors"]

        wait_until(succeeds, "writes to succeed")
        return time.monotonic() - start

    def stop(self):
        self.stopping = True

    def check(self):
        """While all is green: fails if a write that was acknowledged since the last check is lost."""
        ids, node = self.acknowledged.copy() - self.checked, self.cluster.nodes[0]
        node.ok("POST", f"/{self.index}/_refresh")
        if node.ok("POST", f"/{self.index}/_count", {"query": {"ids": {"values": list(ids)}}})["count"] != len(ids):
            raise AssertionError(f"lost: {sorted(ids - self.cluster.documents(self.index, '_primary').keys())[:10]}")
        self.checked |= ids
        assert not self.problems, self.problems[0]

    def finish(self):
        """Fails if an acknowledged write is lost, the copies differ, or a search left something out or hung."""
        self.stop()
        for thread in self.threads:
            thread.join()
        self.cluster.settle()
        self.cluster.nodes[0].ok("POST", f"/{self.index}/_refresh")
        primaries = self.cluster.documents(self.index, "_primary")
        assert not (lost := self.acknowledged - primaries.keys()), f"lost: {sorted(lost)[:10]}"
        held = defaultdict(list)
        for copy in self.cluster.copies(self.index):
            held[copy["shard"]].append(copy["node"])
        for shard, nodes in held.items():
            first, *others = (self.cluster.documents(self.index, f"_shards:{shard}|_only_nodes:{n}") for n in nodes)
            for other in others:
                different = [key for key in first.keys() | other.keys() if first.get(key) != other.get(key)]
                assert not different, f"the copies of shard {shard} on {nodes} differ in {different[:10]}"
        assert not self.problems, self.problems[0]


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class ClusterTest(unittest.TestCase):
    """One cluster for the class."""

    node_count = 3

    @classmethod
    def setUpClass(cls):
        cls.cluster = Cluster(cls.node_count)
        cls.addClassCleanup(cls.cluster.close)
        cls.nodes = cls.cluster.nodes
