"""Enlarges the requests of the other tests, one thing at a time, and watches the node. See docs/development.md."""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
# Before the harness is imported.
os.environ.setdefault("TROUPE_NODE__STALL_THRESHOLD", "50ms")
