"""A write log with dates that the first release took and that are now refused, for test_dates.py.

With that release as TROUPE_BINARY:  python3 -m format.make_dates format/dates/1.tar.gz
"""

import shutil
import signal
import sys

from format.archive import pack
from harness import Server

DAYS = "yyyyMMdd||epoch_millis"
FIELDS = {
    "day": {"type": "date", "format": DAYS, "null_value": "20230229"},
    "span": {"type": "date_range", "format": DAYS},
    "hour": {"type": "date_nanos", "format": "yyyy-MM-dd HH:mm a"},
    "n": {"type": "long"},
}
DOCUMENTS = [
    {"n": 0, "day": "20240229"},
    {"n": 1, "day": ["20240230", "20240301"]},
    {"n": 2, "day": None},
    {"n": 3, "span": {"gte": "20240230", "lte": "20240301"}},
    {"n": 4, "hour": "2024-03-05 02:03 PM"},
]

if __name__ == "__main__":
    source = Server()
    source.ok(
        "PUT",
        "/dates",
        {"settings": {"refresh_interval": -1, "number_of_shards": 1}, "mappings": {"properties": FIELDS}},
    )
    for n, document in enumerate(DOCUMENTS):
        source.ok("PUT", f"/dates/_doc/{n}", document)
    source.stop(signal.SIGKILL)
    pack(source.folder, ["data"], sys.argv[1])
    shutil.rmtree(source.folder)
