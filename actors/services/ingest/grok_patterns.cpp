#include "actors/services/ingest/grok_patterns.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

namespace troupe::ingest {
namespace {

/// Eight groups, of which "::" may stand for some, and an IPv4 address for the last two; and then a zone.
std::string ipv6_pattern() {
  constexpr std::string_view octet = R"((?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d))";
  const std::string dotted = fmt::format(R"({0}(?:\.{0}){{3}})", octet);
  std::string forms =
      fmt::format(R"((?:\h{{1,4}}:){{7}}(?:\h{{1,4}}|:)|(?:\h{{1,4}}:){{6}}(?::\h{{1,4}}|{}|:))", dotted);
  for (int leading = 5; leading >= 0; --leading) {
    const std::string head = leading == 0 ? ":" : fmt::format(R"((?:\h{{1,4}}:){{{}}})", leading);
    forms += fmt::format(R"(|{}(?:(?::\h{{1,4}}){{1,{}}}|(?::\h{{1,4}}){{0,{}}}:{}|:))", head, 7 - leading, 5 - leading,
                         dotted);
  }
  // The look-ahead spares trying each form on what is no such address.
  return fmt::format(R"((?=\h{{0,4}}:)(?:{})(?:%.+)?)", forms);
}

constexpr GrokPattern grok_words[] = {
    {"WORD", R"(\b\w+\b)"},
    {"NOTSPACE", R"(\S+)"},
    {"SPACE", R"(\s*)"},
    {"DATA", ".*?"},
    {"GREEDYDATA", ".*"},
    {"QUOTEDSTRING",
     R"((?<!\\)(?>"[^"\\]*+(?:\\.[^"\\]*+)*+"|'[^'\\]*+(?:\\.[^'\\]*+)*+'|`[^`\\]*+(?:\\.[^`\\]*+)*+`))"},
    {"QS", "%{QUOTEDSTRING}"},
    {"USERNAME", R"([\w.-]+)"},
    {"USER", "%{USERNAME}"},
    {"UUID", R"(\h{8}-\h{4}-\h{4}-\h{4}-\h{12})"},
    {"URN", R"(urn:[A-Za-z\d][A-Za-z\d-]{0,31}:(?:[\w!#$'()*+,./:;=?@-]|%\h\h)+)"},
    {"LOGLEVEL",
     "[Tt]race|TRACE|[Dd]ebug|DEBUG|[Ii]nfo|INFO|[Nn]otice|NOTICE|[Ww]arn?(?:ing)?|WARN?(?:ING)?|[Ee]rr?(?:or)?|"
     "ERR?(?:OR)?|[Cc]rit?(?:ical)?|CRIT?(?:ICAL)?|[Aa]lert|ALERT|[Ss]evere|SEVERE|[Ff]atal|FATAL|[Ee]merg(?:ency)?|"
     "EMERG(?:ENCY)?"},

    {"INT", R"([-+]?\d+)"},
    {"POSINT", R"(\b[1-9]\d*\b)"},
    {"NONNEGINT", R"(\b\d+\b)"},
    {"BASE10NUM", R"((?<![-+.\d])[-+]?+(?>\d++(?:\.\d++)?|\.\d++))"},
    {"NUMBER", "%{BASE10NUM}"},
    {"BASE16NUM", R"((?<!\h)[-+]?(?:0x)?\h+)"},
    {"BASE16FLOAT", R"(\b(?<![.\h])[-+]?(?:0x)?(?:\h+(?:\.\h*)?|\.\h+)\b)"},
};

constexpr GrokPattern grok_places[] = {
    {"IPV4", R"((?<!\d)(?:[01]?\d\d?|2[0-4]\d|25[0-5])\.(?:[01]?\d\d?|2[0-4]\d|25[0-5])\.)"
             R"((?:[01]?\d\d?|2[0-4]\d|25[0-5])\.(?:[01]?\d\d?|2[0-4]\d|25[0-5])(?!\d))"},
    {"IP", "%{IPV6}|%{IPV4}"},
    {"HOSTNAME", R"(\b[A-Za-z\d][A-Za-z\d-]{0,62}(?:\.[A-Za-z\d][A-Za-z\d-]{0,62})*\.?)"},
    {"IPORHOST", "%{IP}|%{HOSTNAME}"},
    {"HOSTPORT", "%{IPORHOST}:%{POSINT}"},
    {"COMMONMAC", R"(\h\h(?::\h\h){5})"},
    {"WINDOWSMAC", R"(\h\h(?:-\h\h){5})"},
    {"CISCOMAC", R"(\h{4}\.\h{4}\.\h{4})"},
    {"MAC", "%{CISCOMAC}|%{WINDOWSMAC}|%{COMMONMAC}"},
    {"EMAILLOCALPART", R"([A-Za-z][\w+,./:;<=-]+)"},
    {"EMAILADDRESS", "%{EMAILLOCALPART}@%{HOSTNAME}"},

    {"UNIXPATH", R"((?:/(?:[\w!$%+,.:@~-]+|\\.)*)+)"},
    {"WINPATH", R"((?:[A-Za-z]++:|\\)(?:\\[^*?\\]*)+)"},
    {"PATH", "%{UNIXPATH}|%{WINPATH}"},
    {"TTY", R"(/dev/(?:pts|tty[pq]?)\w*/?\d+)"},
    {"URIPROTO", R"([A-Za-z][A-Za-z\d+.-]+)"},
    {"URIHOST", "%{IPORHOST}(?::%{POSINT:port})?"},
    {"URIPATH", R"(/[\w!#$%&'()*+,./:;=@{}~-]*)"},
    {"URIPARAM", R"(\?[\w!#$%&'()*+,./:;<=>?@\[\]{|}~-]*)"},
    {"URIPATHPARAM", "%{URIPATH}%{URIPARAM}?"},
    {"URI", "%{URIPROTO}://(?:%{USER}(?::[^@]*)?@)?%{URIHOST}?%{URIPATHPARAM}?"},
};

constexpr GrokPattern grok_times[] = {
    {"YEAR", R"(\d\d(?:\d\d)?)"},
    // In English and in German.
    {"MONTH",
     R"(\b(?:[Jj](?:an(?:uary?)?|un[ei]?|uly?)|[Ff]eb(?:ruary?)?|[Mm](?:[aä]?r(?:ch|z)?|a[iy]?)|)"
     R"([Aa](?:pr(?:il)?|ug(?:ust)?)|[Ss]ep(?:tember)?|[Oo][ck]?t(?:ober)?|[Nn]ov(?:ember)?|[Dd]e[cz](?:ember)?)\b)"},
    {"MONTHNUM", "0?[1-9]|1[012]"},
    {"MONTHNUM2", "0[1-9]|1[012]"},
    {"MONTHDAY", R"([12]\d|3[01]|0?[1-9])"},
    {"DAY", "(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?"},
    {"HOUR", R"(2[0-3]|[01]?\d)"},
    {"MINUTE", R"([0-5]\d)"},
    {"SECOND", R"((?:[0-5]?\d|60)(?:[,.:]\d+)?)"},
    {"TIME", R"(%{HOUR}:%{MINUTE}:%{SECOND}(?!\d))"},
    {"TZ", "UTC|[CEMP][DS]T"},
    {"DATE_US", "%{MONTHNUM}[-/]%{MONTHDAY}[-/]%{YEAR}"},
    {"DATE_EU", "%{MONTHDAY}[-./]%{MONTHNUM}[-./]%{YEAR}"},
    {"DATE", "%{DATE_US}|%{DATE_EU}"},
    {"DATESTAMP", "%{DATE}[ -]%{TIME}"},
    {"ISO8601_HOUR", R"([01]\d|2[0-3])"},
    {"ISO8601_SECOND", "%{SECOND}"},
    {"ISO8601_TIMEZONE", "Z|[-+]%{HOUR}:?%{MINUTE}"},
    {"TIMESTAMP_ISO8601",
     "%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[ T]%{ISO8601_HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?"},
    {"DATESTAMP_RFC822", "%{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}"},
    {"DATESTAMP_RFC2822", "%{DAY}, %{MONTHDAY} %{MONTH} %{YEAR} %{TIME} %{ISO8601_TIMEZONE}"},
    {"DATESTAMP_OTHER", "%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{TZ} %{YEAR}"},
    {"DATESTAMP_EVENTLOG", "%{YEAR}%{MONTHNUM2}%{MONTHDAY}%{HOUR}%{MINUTE}%{SECOND}"},
    {"HTTPDATE", "%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}"},
    {"HTTPDERROR_DATE", "%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{YEAR}"},
    {"SYSLOGTIMESTAMP", "%{MONTH} +%{MONTHDAY} %{TIME}"},
};

}  // namespace

std::span<const GrokPattern> grok_patterns() {
  static const std::string ipv6 = ipv6_pattern();
  static const std::vector<GrokPattern> all = [] {
    std::vector<GrokPattern> patterns = {{"IPV6", ipv6}};
    for (const auto group : {std::span<const GrokPattern>(grok_words), {grok_places}, {grok_times}, grok_log_formats()})
      patterns.insert(patterns.end(), group.begin(), group.end());
    return patterns;
  }();
  return all;
}

}  // namespace troupe::ingest
