"""Writes a data folder and a repository whose index declares a sort that its segment lacks, for test_index_sort.py.

Run from tests/e2e, with TROUPE_BINARY naming a build that took `index.sort.*` without effect:
python3 -m format.make_unsorted format/unsorted/N.tar.gz
"""

import shutil
import sys

from format.archive import pack
from harness import Server

COUNT = 600


def item(n):
    """The words are in 127, 128 and 129 documents, around the size of a block of postings."""
    return {"rank": n * 37 % COUNT, "name": " ".join(f"in{size} all" for size in (127, 128, 129, COUNT) if n < size)}


if __name__ == "__main__":
    server = Server()
    server.args = ("--set", f"path.repo={server.folder}")
    server.restart()
    # Such a build also took a field that cannot be sorted by.
    settings = {"sort.field": ["name", "rank"], "sort.order": ["asc", "desc"]}
    properties = {"rank": {"type": "long"}, "name": {"type": "text"}}
    server.ok("PUT", "/items", {"settings": settings, "mappings": {"properties": properties}})
    server.ok("POST", "/items/_bulk?refresh", [line for n in range(COUNT) for line in ({"index": {"_id": n}}, item(n))])
    server.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
    server.ok("PUT", "/_snapshot/vault/all?wait_for_completion=true")
    server.stop()
    pack(server.folder, ["data", "vault"], sys.argv[1])
    shutil.rmtree(server.folder)
