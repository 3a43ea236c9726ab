"""Each built-in pattern of grok, on lines of logs and on random damage to them. `steps(seed)` gives others."""
from random import Random

from .ingest_pipelines import simulated

WORDS = ["12 -3.50 +.5 1.2.3 007 0x1aF 1f.8", 'say "a \\"b\\"" \'c\' `d` "" \\"e"', "user.name-1 a@b jo.e+x@mail.example.org", "héllo wörld_1 삼성",
         "123e4567-e89b-12d3-a456-426614174000 urn:isbn:04-51%2F", "WARNING warn Err crit Information EMERG debug"]
PLACES = ["10.0.0.255:8080 256.1.1.1 01.2.3.004", "fe80::1%eth0", "2001:db8:0:0:1:2:3:4", "::ffff:1.2.3.4", "1:2:3:4:5:6:1.2.3.4", "a::b:c ::", "my-host.example.com.:80",
          "00:1a:2B:3c:4d:5e 00-1a-2b-3c-4d-5e 001a.2b3c.4d5e", "/var/log/a_b.1\\ c/ /dev/pts/3 /dev/tty1", "C:\\Users\\me\\a b.txt",
          "https://me:pw@example.com:8443/a/b;c=1?x=[1]&y=%20#top svn+ssh://h"]
TIMES = ["2024-03-05T14:07:09.123+09:00", "2024-3-5 04:07Z", "12/31/2023 23:59:60", "31.12.23-1:02:03,5", "Tue Mar 5 2024 14:07:09 PST",
         "Tuesday, 05 March 2024 14:07:09 -0700", "Tue Mar 05 14:07:09 UTC 2024", "20240305140709", "05/Okt/2024:14:07:09 +0000",
         "Sun Dec 31 14:07:09 2023", "Mär  5 14:07:09 Juni may", "Mar 5, 2024 2:07:09 PM"]
ACCESS = ['10.1.2.3 - bob [05/Mar/2024:14:07:09 -0700] "GET /a?b=1 HTTP/1.1" 200 512 "http://x/" "curl/8 \\"q\\""',
          'example.org a@b.org - [05/Mar/2024:14:07:09 +0000] "\\x16\\x03" 400 - "-" "-"', '::1 - - [5/May/24:4:07:09 0] "GET /" 304 0 "" ""']
ERRORS = ["[Tue Mar 05 14:07:09 2024] [error] [client 1.2.3.4] File does not exist",
          "[Tue Mar 05 14:07:09.123 2024] [proxy:warn] [pid 12:tid 345] (111)Refused: [client 1.2.3.4:56] AH00957: failed"]
SYSLOG = ["Mar  5 14:07:09 web1 sshd[123]: pam_unix(sshd:session): session opened for user bob by (uid=0)",
          "Mar 15 04:07:09 <4.6> 10.0.0.1 CRON[9]: (root) CMD (run-parts /etc)", "2024-03-05T14:07:09Z web1 kernel: up", "Mar  5 14:07:09 web1 last message",
          '<34>1 2024-03-05T14:07:09.003Z host.example su - ID47 [a b="c"][d] failed', "<165>1 - - app 87 - - text"]
PROGRAMS = ["\tat org.app.Main$1.run(Main.java:42) <init> TP-Processor3", "Mar 5, 2024 2:07:09 PM org.apache.Catalina start",
            "2024-03-05 14:07:09,123 -0700 | ERROR | org.app.Main - failed", "03/05/2024 14:07:09 UTC bob 5f.1 4242", "[77] 05 Mar 14:07:09.123 * ready"]
HAPROXY = [('Mar  5 14:07:09 lb haproxy[14]: 10.0.1.2:33317 [05/Mar/2024:14:07:09.655] in static/srv1 10/0/30/69/109 200 2750 - - ---- 1/1/1/1/0 0/0 '
            '{a.example} {} "GET /index.html?a=1 HTTP/1.1"'),
           "2024-03-05T14:07:09Z lb haproxy[14]: ::1:33313 [05/Mar/2024:14:07:09.443] in back/srv1 0/0/+5007 212 -- 0/0/0/0/3 0/0"]
RUBY = ["W, [2024-03-05T14:07:09.123456 #77]  WARN -- app: too slow: 5 s"]
PATTERNS = [
    ("WORD NOTSPACE SPACE DATA GREEDYDATA QS USER UUID URN LOGLEVEL INT POSINT NONNEGINT NUMBER BASE16NUM BASE16FLOAT EMAILADDRESS", WORDS),
    ("IPV4 IPV6 IP HOSTNAME IPORHOST HOSTPORT MAC UNIXPATH WINPATH PATH TTY URIPROTO URIHOST URIPATH URIPARAM URIPATHPARAM URI", PLACES),
    (("YEAR MONTH MONTHNUM MONTHNUM2 MONTHDAY DAY HOUR MINUTE SECOND TIME TZ DATE DATESTAMP ISO8601_SECOND ISO8601_TIMEZONE TIMESTAMP_ISO8601 "
      "DATESTAMP_RFC822 DATESTAMP_RFC2822 DATESTAMP_OTHER DATESTAMP_EVENTLOG HTTPDATE HTTPDERROR_DATE SYSLOGTIMESTAMP"), TIMES),
    ("COMMONAPACHELOG COMBINEDAPACHELOG", ACCESS),
    ("HTTPD_ERRORLOG", ERRORS),
    ("HAPROXYHTTP HAPROXYTCP", HAPROXY),
    ("RUBY_LOGGER", RUBY),
    ("SYSLOGBASE SYSLOGLINE SYSLOGPAMSESSION CRONLOG SYSLOG5424LINE", SYSLOG),
    ("JAVACLASS JAVAMETHOD JAVATHREAD JAVASTACKTRACEPART CATALINALOG TOMCATLOG POSTGRESQL REDISLOG", PROGRAMS),
]

# Where Ruby's syntax differs from Java's.
SYNTAX = [r"^\h+$", r"\H{2}", "a{,2}b", "a{2}+", "a{2}?b", "a+*b", "a++a", "a{", "{a}", "a{1,2}?", "^$", "(?m)a.b", "(?i:É)", "(?x) a [ #] b", "a(?#no)b",
          "[[:alpha:]]+", "[[:^digit:][:space:]]+", "[[:punct:]]+", "[]a]+", "[a-f&&[^c]]+", r"\p{^Alpha}+", r"\P{Upper}+", r"\b\w+\b", r"\Bé", r"\w+", r"\012",
          r"\x41", r"\y", r"b\Z", r"(?<c>\w)\k<c>", "(?'c'a)b", "(?<=a)b", "(?>a+)b", "(a", "[a", "(?z)a"]
SYNTAX_TEXTS = ["", "aaaab", "a\nb\n", "12aF", "a b a#b", "café É", "{a} a{ ]y", "$5+A!", "삼성 abc"]


def damaged(random, line):
    at = random.randrange(len(line))
    other = random.choice(line + '09:.- "é')
    return random.choice([line[at:], line[:at] + line[at + 1:], line[:at] + other + line[at:], line[:at] + other + line[at + 1:]])


def matched(pattern, texts):
    step = simulated({"processors": [{"grok": {"field": "line", "patterns": [pattern]}}, {"remove": {"field": "line"}}]},
                     [{"_source": {"line": text}} for text in texts])
    step.view = lambda reply: [result.get("doc", {}).get("_source") for result in reply["docs"]]
    return step


def steps(seed=1, count=4):
    random = Random(seed)
    for names, lines in PATTERNS:
        for name in names.split():
            yield matched(f"%{{{name}:all}}", lines + [damaged(random, random.choice(lines)) for _ in range(count)])
    for pattern in SYNTAX:
        yield matched(f"(?<all>{pattern})", SYNTAX_TEXTS)
