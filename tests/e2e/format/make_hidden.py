"""Documents whose mappings hide a part of their source, for test_hidden_source.py.

format/hidden/1.tar.gz holds them as the first release stored them:  python3 -m format.make_hidden format/hidden/1.tar.gz
"""

import shutil
import sys

from format.archive import pack
from harness import Server

SECRET = "quince0zq9"


def fill(server):
    fields = {"label": {"type": "keyword", "store": True}, "parts": {"type": "nested", "properties": {"serial": {"type": "long"}}}}
    for index, rules in (("partly", {"excludes": ["*private", "label"]}), ("wholly", {"enabled": False})):
        server.ok("PUT", f"/{index}", {"settings": {"refresh_interval": -1},
                                       "mappings": {"_source": rules, "dynamic": False, "properties": fields}})
        parts = [{"private": SECRET}, {"serial": 2, "private": SECRET}]
        server.ok("PUT", f"/{index}/_doc/1", {"private": SECRET, "n": 1, "label": "kettle", "parts": parts})


if __name__ == "__main__":
    source = Server()
    fill(source)
    source.stop()
    pack(source.folder, ["data"], sys.argv[1])
    shutil.rmtree(source.folder)
