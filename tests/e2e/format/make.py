"""Writes a small data folder and repository in today's format, as a fixture for test_damage.py.

When a format version changes, run from tests/e2e:  python3 -m format.make format/N.tar.gz
"""

import shutil
import signal
import sys

from format.archive import pack
from harness import Server


def load(server, numbers):
    lines = []
    for n in numbers:
        item = {"name": "kettle red" if n % 2 else "red kettle 주전자", "shelf": f"s{n % 5}", "price": n / 2}
        lines += [{"index": {"_id": str(n)}}, item | {"parts": [{"serial": n}, {"serial": n + 1}]}]
    assert not server.ok("POST", "/items/_bulk?refresh", lines)["errors"]


server = Server()
server.args = ("--set", f"path.repo={server.folder}")
server.restart()
properties = {"shelf": {"type": "keyword"}, "price": {"type": "double"}, "parts": {"type": "nested"}}
server.ok("PUT", "/items", {"mappings": {"properties": properties}, "aliases": {"stock": {}}})
load(server, range(300))
server.ok("DELETE", "/items/_doc/7")
server.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
server.ok("PUT", "/_snapshot/vault/committed?wait_for_completion=true")
# These stay in the log.
load(server, range(300, 305))
server.stop(signal.SIGKILL)
pack(server.folder, ["data", "vault"], sys.argv[1])
shutil.rmtree(server.folder)
