"""Writes a data folder in which `index_prefixes` and `index_phrases` built no subfields, for test_older_subfields.py.

Run from tests/e2e, with TROUPE_BINARY naming release 0.1.0:  python3 -m format.make_subfields format/subfields/1.tar.gz
"""

import shutil
import signal
import sys

from format.archive import pack
from harness import Server

BOTH = {"type": "text", "index_prefixes": {}, "index_phrases": True}
# Later releases refuse all but the first in a request.
FIELDS = {"t": BOTH, "plain": BOTH | {"type": "match_only_text"}, "long": BOTH | {"index_prefixes": {"max_chars": 30}}}
SETTINGS = {"mapping.total_fields.limit": 4, "analysis.analyzer.german": {"type": "snowball", "language": "German"}}

server = Server()
server.ok("PUT", "/notes", {"settings": SETTINGS, "mappings": {"properties": FIELDS}})
server.ok("PUT", "/notes/_doc/flushed", dict.fromkeys(FIELDS, "quick brown fox"))
server.ok("POST", "/notes/_flush")
server.ok("PUT", "/notes/_doc/logged", dict.fromkeys(FIELDS, "quick brown dog"))
server.stop(signal.SIGKILL)
pack(server.folder, ["data"], sys.argv[1])
shutil.rmtree(server.folder)
