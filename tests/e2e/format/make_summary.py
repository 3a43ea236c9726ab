"""A continuous transform, part of whose source has expired, for test_summaries.py.

format/summary/1.tar.gz holds it as the first release stored it:  python3 -m format.make_summary format/summary/1.tar.gz
"""

import shutil
import sys

from format.archive import pack
from test_summaries import FIELDS, SummaryTest, events

if __name__ == "__main__":
    SummaryTest.setUpClass()
    test = SummaryTest()
    for index, docs in ("log-1", events(100)), ("log-2", events(5, 200, "b")):
        test.create(index, FIELDS)
        test.write(index, docs)
    test.define()
    test.catch_up()
    test.ok("DELETE", "/log-1")
    test.server.stop()
    pack(test.server.folder, ["data"], sys.argv[1])
    shutil.rmtree(test.server.folder)
