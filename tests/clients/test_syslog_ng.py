import os
import re
import subprocess
from pathlib import Path

import manual
from harness import ROOT, ServerTest

UNPACKED = ROOT / "build/client-packages/usr"


class SyslogNgTest(ServerTest):
    def ship(self, configuration):
        folder = self.server.folder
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

    def test_every_line_of_a_log_file_arrives_in_its_parts(self):
        folder = self.server.folder
        entries = [("err" if n % 10 == 0 else "info", f'order {n} from "서울"') for n in range(1000)]
        priorities = {"err": 11, "info": 14}
        lines = (f"<{priorities[level]}>2026-03-01T10:00:00+09:00 till shop[7]: {text}\n" for level, text in entries)
        (folder / "shop.log").write_text("".join(lines))
        configuration = Path(__file__).with_name("syslog-ng.conf").read_text()
        self.ship(configuration)

        self.eventually(lambda: self.send("GET", "/logs/_count")[1].get("count") == len(entries))
        sources = [hit["_source"] for hit in self.search("logs", {"size": len(entries)})["hits"]["hits"]]
        self.assertCountEqual([(source["PRIORITY"], source["MESSAGE"]) for source in sources], entries)
        failures = [
            {"match": {"PRIORITY": "err"}},
            {"match": {"PROGRAM": "shop"}},
            {"term": {"@timestamp": "2026-03-01T01:00:00Z"}},
        ]
        self.assertEqual(len(self.ids("logs", {"size": 200, "query": {"bool": {"filter": failures}}})), 100)

    def test_the_shipper_of_the_page_on_logs_fills_its_stream(self):
        page = (ROOT / "docs/logs.md").read_text()
        for request in manual.examples(page):
            if request.method == "PUT":
                self.ok(request.method, request.path, request.body)
        self.addCleanup(self.ok, "DELETE", "/_index_template/logs")
        log = self.server.folder / "access.log"
        line = '203.0.113.7 - - [05/Jan/2027:09:30:01 +0900] "GET /{} HTTP/1.1" {} 5 "-" "curl"\n'
        log.write_text("".join(line.format(n, 200 if n % 10 else 500) for n in range(1500)) + "half a line\n")
        shown = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
        self.ship("@version: 3.38\n" + shown.replace("/var/log/nginx/access.log", str(log)).replace("http://localhost:9200", self.server.url))
        self.eventually(lambda: self.send("GET", "/logs-web/_count")[1].get("count") == 1501)
        self.assertEqual([self.ok("GET", f"/logs-web/_count?q={query}")["count"] for query in ("status:500", "unparsed:*")], [150, 1])
