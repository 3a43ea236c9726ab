"""Runs OpenSearch's REST tests and further cases, which are not in this repository, against a new server.

usage: run.py FOLDER     FOLDER holds tools/rest-suite, rest-suite/ and cases/

It fails if a test fails that known_failures.txt does not list, or passes though it is listed. Needs python3-yaml.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "e2e"))

from harness import Server


def run_suite(folder, options, url):
    """The names of the tests that pass, and a line for each that fails."""
    with tempfile.NamedTemporaryFile("r") as passed:
        command = [sys.executable, "-B", folder / "tools/rest-suite", url, "--passed", passed.name, *options]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
        if not (summary := re.search(r"^[1-9]\d* passed, \d+ failed$", output, re.MULTILINE)):
            sys.exit(f"the suite did not run:\n{output}")
        print(summary[0])
        return passed.read().splitlines(), re.findall(r"^FAIL (.*)", output, re.MULTILINE)


def main(folder):
    known = [line for line in (HERE / "known_failures.txt").read_text().splitlines() if line and line[0] != "#"]
    problems = []
    server = Server()
    try:
        for options in ([], ["--suite", folder / "cases"]):
            passed, failures = run_suite(folder, options, server.url)
            problems += [f"fails: {line}" for line in failures if not any(line.startswith(f"{name}: ") for name in known)]
            problems += [f"passes, so take it off the list: {name}" for name in passed if name in known]
    finally:
        server.close()
    return "\n".join(problems) or 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
