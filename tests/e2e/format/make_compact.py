"""Writes a data folder with one compact segment, for test_damage.py.

When one of a compact segment's codecs changes, run from tests/e2e:  python3 -m format.make_compact format/compact/N.tar.gz
"""

import shutil
import sys
import time

from format.archive import pack
from harness import Server

COUNT = 12_000


def line(n):
    """The sizes are in no order, so that they get an index. The note makes the segment large enough."""
    return {"at": f"2026-03-05T14:{n // 1000:02}:00.{n % 1000:03}Z", "user": f"손님{n % 50}", "size": n * 7919 % COUNT,
            "text": "red kettle" if n % 3 else "kettle red", "note": " ".join(str(n // 40 * k) for k in range(300))}


def size_of(server):
    return server.ok("GET", "/lines/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"]


if __name__ == "__main__":
    server = Server()
    properties = {"user": {"type": "keyword"}, "text": {"type": "text"}, "note": {"type": "text", "index": False}}
    server.ok("PUT", "/lines", {"mappings": {"properties": properties}})
    server.ok("POST", "/lines/_bulk?refresh", [part for n in range(COUNT) for part in ({"index": {"_id": n}}, line(n))])
    server.ok("POST", "/lines/_flush")
    loose = size_of(server)
    while size_of(server) > 0.85 * loose:
        time.sleep(1)
    server.stop()
    pack(server.folder, ["data"], sys.argv[1])
    shutil.rmtree(server.folder)
