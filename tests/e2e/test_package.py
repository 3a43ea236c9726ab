"""What `cmake --install` and the Debian package hold works away from the checkout."""

import contextlib
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BINARY, Server

BUILD = Path(BINARY).resolve().parent


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@unittest.skipUnless((BUILD / "CPackConfig.cmake").exists(), "the binary is not in its build folder")
class Installed(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="troupe-test-")))
        self.enterContext(contextlib.chdir(self.folder))

    def assert_serves(self, prefix, *args):
        troupe = prefix / "bin/troupe"
        server = Server(*args, binary=troupe)
        self.addCleanup(server.close)
        server.ok("POST", "/plays/_bulk?refresh", (prefix / "share/troupe/sample/plays.ndjson").read_bytes())
        reply = server.ok("GET", "/plays/_search?q=summary:witches")
        self.assertEqual([hit["_source"]["title"] for hit in reply["hits"]["hits"]], ["Macbeth"])
        self.assertIn("<title>", server.ok("GET", "/_console"))
        for name in ("README.md", "LICENSE", "docs/install.md"):
            self.assertTrue((prefix / "share/doc/troupe" / name).is_file(), name)
        server.stop(signal.SIGSEGV)
        self.assertIn("    at troupe::serve()", server.log.read_text())
        server.start()

    def test_to_a_prefix(self):
        prefix = self.folder / "prefix"
        log = output("cmake", "--install", BUILD, "--prefix", prefix)
        written = re.findall(r"^-- Installing: (.*)", log, re.MULTILINE)
        self.assertEqual({Path(path).is_relative_to(prefix) for path in written}, {True})
        self.assert_serves(prefix)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "needs dpkg-dev and file")
    def test_from_the_debian_package(self):
        output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("troupe_*.deb")
        root = self.folder / "root"
        output("dpkg-deb", "--raw-extract", package, root)

        depends = {entry.split()[0] for entry in output("dpkg-deb", "--field", package, "Depends").split(",")}
        self.assertLessEqual({"adduser", "tzdata", "libc6"}, depends)
        self.assertTrue(any(name.startswith("libcaf-core") for name in depends), depends)
        # dpkg deletes only what a package lists.
        self.assertFalse((root / "var").exists())

        unit = (root / "lib/systemd/system/troupe.service").read_text()
        program, configuration = re.search(r"^ExecStart=/(\S+) serve --config /(\S+)$", unit, re.MULTILINE).groups()
        self.assertEqual(program, "usr/bin/troupe")
        self.assertEqual((root / "DEBIAN/conffiles").read_text().split(), [f"/{configuration}"])
        self.assert_serves(root / "usr", "--config", root / configuration)
