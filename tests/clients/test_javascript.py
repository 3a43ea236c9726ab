import os
import subprocess
import tempfile
from pathlib import Path

from harness import ServerTest


class JavaScriptTest(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.server_args = ("--set", f"path.repo={cls.enterClassContext(tempfile.TemporaryDirectory())}")
        super().setUpClass()

    def run_script(self, name):
        script = Path(__file__).with_name(f"{name}.test.js")
        environment = os.environ | {"TROUPE_URL": self.server.url}
        subprocess.run(["node", "--test", "--test-reporter=spec", script], env=environment, check=True, timeout=300)

    def test_the_official_client(self):
        self.run_script("javascript_client")

    def test_replies_fit_the_specification(self):
        self.run_script("specification")

    def test_searchkit(self):
        self.run_script("searchkit")

    def test_winston_and_pino(self):
        self.run_script("loggers")
