import os
import subprocess
from pathlib import Path

from harness import ROOT, ServerTest

UNPACKED = ROOT / "build/client-packages/usr"


class SyslogNgTest(ServerTest):
    def test_every_line_of_a_log_file_arrives_in_its_parts(self):
        folder = self.server.folder
        entries = [("err" if n % 10 == 0 else "info", f'order {n} from "서울"') for n in range(1000)]
        priorities = {"err": 11, "info": 14}
        lines = (f"<{priorities[level]}>2026-03-01T10:00:00+09:00 till shop[7]: {text}\n" for level, text in entries)
        (folder / "shop.log").write_text("".join(lines))
        configuration = Path(__file__).with_name("syslog-ng.conf").read_text()
        (folder / "conf").write_text(configuration.replace('"scl/', f'"{UNPACKED}/share/syslog-ng/include/scl/'))
        environment = os.environ | {
            "LOG_FILE": str(folder / "shop.log"),
            "TROUPE_URL": self.server.url,
            "LD_LIBRARY_PATH": str(UNPACKED / "lib/syslog-ng"),
            "no_proxy": "*",
        }
        command = [
            *(UNPACKED / "sbin/syslog-ng", "--foreground", "--stderr", "--no-caps"),
            *("--cfgfile", folder / "conf", "--module-path", UNPACKED / "lib/syslog-ng/3.38"),
            *("--persist-file", folder / "persist", "--pidfile", folder / "pid", "--control", folder / "control"),
        ]
        shipper = subprocess.Popen(command, env=environment)
        self.addCleanup(shipper.wait)
        self.addCleanup(shipper.terminate)

        self.eventually(lambda: self.send("GET", "/logs/_count")[1].get("count") == len(entries))
        sources = [hit["_source"] for hit in self.search("logs", {"size": len(entries)})["hits"]["hits"]]
        self.assertCountEqual([(source["PRIORITY"], source["MESSAGE"]) for source in sources], entries)
        failures = [
            {"match": {"PRIORITY": "err"}},
            {"match": {"PROGRAM": "shop"}},
            {"term": {"@timestamp": "2026-03-01T01:00:00Z"}},
        ]
        self.assertEqual(len(self.ids("logs", {"size": 200, "query": {"bool": {"filter": failures}}})), 100)
