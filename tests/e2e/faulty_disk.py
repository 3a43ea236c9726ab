"""A node whose disk hangs, fills and fails on request: see faulty_disk.c."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

NEEDS_COMPILER = unittest.skipUnless(shutil.which("cc"), "a C compiler is needed to make a disk fail")


class FaultyDisk:
    """Make it before its node, so that `test` removes it after that has stopped."""

    def __init__(self, test):
        self.faults = Path(test.enterContext(tempfile.TemporaryDirectory(prefix="troupe-test-"))).resolve()
        self.data = self.faults / "data"
        self.data.mkdir()
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.faults / "disk.so", source], check=True)

    def mounted(self):
        """A node that starts within this context, with `data` as its folder, has the disk."""
        # ASan would refuse to come after the preloaded library. A read that is abandoned leaks.
        asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0:detect_leaks=0"
        paths = {"LD_PRELOAD": self.faults / "disk.so", "DISK_FAULTS": self.faults, "DISK_DATA": self.data}
        return mock.patch.dict(os.environ, {name: str(path) for name, path in paths.items()}, ASAN_OPTIONS=asan)

    def set(self, fault, value=""):
        (self.faults / "draft").write_text(str(value))
        (self.faults / "draft").rename(self.faults / fault)

    def has(self, fault):
        return (self.faults / fault).exists()

    def clear(self, fault):
        (self.faults / fault).unlink(missing_ok=True)
