"""Writes a data folder and a repository with options that release 0.1.0 took and later ones refuse, for test_options.py.

Run from tests/e2e, with TROUPE_BINARY naming that release:  python3 -m format.make_options format/options/1.tar.gz
"""

import shutil
import signal
import sys

from format.archive import pack
from harness import Server

SETTINGS = {
    "routing.allocation.total_shards_per_node": 1,
    "routing.allocation.require.box": "hot",
    "merge.policy.misspelt": 1,
    "store.type": "other",
    "similarity.unused": {"type": "DFR", "basic_model": "g"},
}
PROPERTIES = {
    "tag": {"type": "keyword", "norms": True, "index_options": "freqs", "use_similarity": True},
    "level": {"type": "constant_keyword", "value": "debug"},
    "parts": {"type": "nested"},
}

server = Server()
server.args = ("--set", f"path.repo={server.folder}")
server.restart()
allocation = {"awareness.attributes": "zone", "exclude._name": "other", "disk.watermark.low": "80%", "misspelt": 1}
server.ok("PUT", "/_cluster/settings", {"persistent": {"cluster.routing.allocation": allocation}})
server.ok("PUT", "/_template/legacy", {"index_patterns": ["legacy*"], "settings": SETTINGS})
server.ok("PUT", "/_component_template/part", {"template": {"settings": SETTINGS}})
server.ok("PUT", "/_index_template/composed", {"index_patterns": ["composed*"], "composed_of": ["part"]})
server.ok("PUT", "/items", {"settings": SETTINGS, "mappings": {"properties": PROPERTIES}})
server.ok("PUT", "/items/_doc/1", {"tag": ["a", "a", "b"], "parts.serial": 1})
server.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
server.ok("PUT", "/_snapshot/vault/all?wait_for_completion=true")
# This stays in the log.
server.ok("PUT", "/items/_doc/2", {"tag": "a", "parts.serial": 1})
server.stop(signal.SIGKILL)
pack(server.folder, ["data", "vault"], sys.argv[1])
shutil.rmtree(server.folder)
