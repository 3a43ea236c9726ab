"""Runs a seeded series of overlapping faults against a real cluster under traffic.

It fails if an acknowledged write is lost, copies end different, an answer is silently partial, a request is never
answered, a node ends by itself, or the cluster does not turn green. The seed decides the faults and their times; what
the processes are doing at those times differs from run to run. TROUPE_BINARY names the server (build/release/troupe).
"""

import argparse
import contextlib
import importlib
import random
import shutil
import signal
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))
clusters = importlib.import_module("cluster_harness")

# How often each is drawn. A round has each of etcd's and of the disk's, and a drain, at most once.
NODE_FAULTS = {"kill": 5, "bounce": 4, "stop": 4, "freeze": 4}
ETCD_FAULTS = {"kill_etcd": 2, "freeze_etcd": 2}
DISK_FAULTS = {"damage": 1, "wipe_shards": 0.5, "wipe_node": 0.5}
DRAINS = {"drain": 0.7}
# Some outlast a node's lease of 3 seconds, and some do not.
LONGEST_FAULT_SECONDS = 4
INDEX_SETTINGS = {
    "number_of_shards": 4,
    "unassigned.node_left.delayed_timeout": "2s",
    # Otherwise damage that nobody has read yet would hide in a green cluster.
    "shard.check_on_startup": True,
}


def say(text):
    print(f"{datetime.now().astimezone():%H:%M:%S.%f}"[:-3], text, flush=True)


@dataclass
class Fault:
    """Each method of a kind's name brings the fault about, and ends it again."""

    kind: str
    cluster: clusters.Cluster
    node: clusters.Server | None
    delay: float
    seconds: float
    rng: random.Random

    def run(self):
        time.sleep(self.delay)
        name = f"{self.kind} {self.node.name}" if self.node else self.kind
        say(f"  {name}")
        getattr(self, self.kind)()
        say(f"  {name} is over")

    def start_node(self):
        with (self.node.folder / "earlier.log").open("a") as earlier:
            earlier.write(self.node.log.read_text())
        self.node.start()

    def stop_node(self):
        status = self.node.stop()
        assert status == 0, f"{self.node.name} ended with {status} when it was told to stop"

    def pause(self, process):
        process.send_signal(signal.SIGSTOP)
        time.sleep(self.seconds)
        process.send_signal(signal.SIGCONT)

    def kill(self):
        self.node.stop(signal.SIGKILL)
        time.sleep(self.seconds)
        self.start_node()

    def bounce(self):
        self.node.stop(signal.SIGKILL)
        self.start_node()

    def stop(self):
        self.stop_node()
        time.sleep(self.seconds)
        self.start_node()

    def freeze(self):
        self.pause(self.node.process)

    def kill_etcd(self):
        self.cluster.etcd.kill()
        time.sleep(self.seconds / 2)
        self.cluster.etcd.start()

    def freeze_etcd(self):
        self.pause(self.cluster.etcd.process)

    # The node of a disk's fault is dead already: see `run_round`.

    def damage(self):
        files = sorted(path for path in self.node.data.glob("indices/*/*/*") if path.is_file() and path.stat().st_size)
        for path in self.rng.sample(files, min(3, len(files))):
            content = bytearray(path.read_bytes())
            at = self.rng.randrange(len(content))
            content[at] ^= 0xFF
            path.write_bytes(content)
            say(f"    byte {at} of {len(content)} in {path.relative_to(self.node.data)}")
        self.start_node()

    def wipe_shards(self):
        shutil.rmtree(self.node.data / "indices", ignore_errors=True)
        self.start_node()

    def wipe_node(self):
        shutil.rmtree(self.node.data)
        self.start_node()

    def drain(self):
        """Retires the node as an operator would, and has a new one join in its place."""

        def exclude(name):
            change = {"persistent": {"cluster.routing.allocation.exclude._name": name}}
            clusters.wait_until(lambda: self.node.send("PUT", "/_cluster/settings", change)[0] == 200, "the setting")

        def is_empty():
            status, copies = self.node.send("GET", "/_cat/shards?format=json&h=state,node")
            return status == 200 and all(c["state"] == "STARTED" and c["node"] != self.node.name for c in copies)

        exclude(self.node.name)
        clusters.wait_until(is_empty, f"{self.node.name} to be drained")
        self.stop_node()
        self.wipe_node()
        exclude(None)


def draw_round(cluster, rng, most):
    """Faults that overlap, each on a node of its own, or on etcd."""
    free, faults = rng.sample(cluster.nodes, len(cluster.nodes)), []
    groups = [NODE_FAULTS, ETCD_FAULTS, DISK_FAULTS, DRAINS]
    for _ in range(min(most, rng.randint(2, len(cluster.nodes)))):
        weights = {kind: weight for group in groups for kind, weight in group.items()}
        [kind] = rng.choices(list(weights), list(weights.values()))
        groups = [group for group in groups if group is NODE_FAULTS or kind not in group]
        node = None if kind in ETCD_FAULTS else free.pop()
        times = rng.uniform(0, 1), rng.uniform(0, LONGEST_FAULT_SECONDS)
        faults.append(Fault(kind, cluster, node, *times, random.Random(rng.random())))
    return faults


def run_round(faults):
    # A disk's node dies first, in a green cluster. Later, the other faults might leave it the only copy of a write.
    for fault in faults:
        if fault.kind in DISK_FAULTS:
            fault.node.stop(signal.SIGKILL)
    with ThreadPoolExecutor(len(faults)) as pool:
        list(pool.map(Fault.run, faults))


def await_green(cluster, traffics):
    """Returns the seconds that it took."""
    start = time.monotonic()
    # Health needs no etcd, so only a change shows that a node has caught up with it.
    for node in cluster.nodes:
        change = {"persistent": {"search.max_buckets": 10_000 + time.monotonic_ns() % 50_000}}
        clusters.wait_until(lambda n=node, c=change: n.send("PUT", "/_cluster/settings", c)[0] == 200, "etcd")
    cluster.settle()
    seconds = time.monotonic() - start
    say(f"green after {seconds:.1f} s")
    for traffic in traffics:
        traffic.check()
    return seconds


def run_series(cluster, count, rng):
    # A drained node's copies need somewhere to go.
    replica_counts = sorted({1, min(2, len(cluster.nodes) - 2)})
    traffics = [
        clusters.Traffic(cluster, f"replicas-{n}", pause=0.1, number_of_replicas=n, **INDEX_SETTINGS)
        for n in replica_counts
    ]
    done, waits = Counter(), []
    try:
        while done.total() < count:
            faults = draw_round(cluster, rng, count - done.total())
            # Any other round begins while the cluster still recovers from the last.
            if any(fault.kind in DISK_FAULTS | DRAINS for fault in faults):
                waits.append(await_green(cluster, traffics))
            say(f"faults {done.total() + 1} to {done.total() + len(faults)}")
            run_round(faults)
            done.update(fault.kind for fault in faults)
            for node in cluster.nodes:
                assert node.process.poll() is None, f"{node.name} has ended with {node.process.returncode}"
        waits.append(await_green(cluster, traffics))
    finally:
        for traffic in traffics:
            traffic.stop()
    for traffic in traffics:
        traffic.finish()
    writes = sum(len(traffic.acknowledged) for traffic in traffics)
    print(f"{count} faults, {writes} acknowledged writes: none lost, copies equal, no partial answer")
    print(", ".join(f"{kind} {times}" for kind, times in done.most_common()))
    print(f"green {len(waits)} times, after a median of {statistics.median(waits):.1f} s, at most {max(waits):.1f} s")


def abandon(cluster):
    """Ends the processes, and keeps their folders."""
    with contextlib.suppress(AssertionError, *clusters.CONNECTION_ERRORS):
        print(cluster.nodes[0].ok("GET", "/_cat/shards?v"))
    cluster.etcd.kill()
    print(f"etcd's data and log are in {cluster.etcd.folder}")
    for node in cluster.nodes:
        node.stop(signal.SIGKILL)
        print(f"{node.name}'s data and logs are in {node.folder}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", type=int, nargs="?", default=100, help="how many (100)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nodes", type=int, default=5, choices=range(3, 17), metavar="3..16", help="how many (5)")
    options = parser.parse_args()
    cluster = clusters.Cluster(options.nodes)
    try:
        run_series(cluster, options.faults, random.Random(options.seed))
    except BaseException:
        abandon(cluster)
        raise
    cluster.close()


if __name__ == "__main__":
    main()
