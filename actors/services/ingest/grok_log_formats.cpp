#include "actors/services/ingest/grok_patterns.hpp"

namespace troupe::ingest {

std::span<const GrokPattern> grok_log_formats() {
  static constexpr GrokPattern formats[] = {
      // Apache httpd, and nginx, whose default format is the combined one.
      {"HTTP_REQUEST_LINE", "%{WORD:verb} %{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion})?|%{DATA:rawrequest}"},
      {"HTTPDUSER", "%{EMAILADDRESS}|%{USER}"},
      {"COMMONAPACHELOG", R"(%{IPORHOST:clientip} %{HTTPDUSER:ident} %{USER:auth} \[%{HTTPDATE:timestamp}\] )"
                          R"("%{HTTP_REQUEST_LINE}" %{NUMBER:response} (?:%{NUMBER:bytes}|-))"},
      {"COMBINEDAPACHELOG", "%{COMMONAPACHELOG} %{QS:referrer} %{QS:agent}"},
      {"HTTPD_COMMONLOG", "%{COMMONAPACHELOG}"},
      {"HTTPD_COMBINEDLOG", "%{COMBINEDAPACHELOG}"},
      {"HTTPD20_ERRORLOG", R"(\[%{HTTPDERROR_DATE:timestamp}\] \[%{LOGLEVEL:loglevel}\])"
                           R"((?: \[client %{IPORHOST:clientip}\])? %{GREEDYDATA:errormsg})"},
      {"HTTPD24_ERRORLOG",
       R"(\[%{HTTPDERROR_DATE:timestamp}\] \[%{WORD:module}:%{LOGLEVEL:loglevel}\] \[pid %{POSINT:pid}:tid %{NUMBER:tid}\] )"
       R"((?:\(%{POSINT:proxy_errorcode}\)%{DATA:proxy_errormessage}: )?)"
       R"((?:\[client %{IPORHOST:client}:%{POSINT:clientport}\] )?%{DATA:errorcode}: %{GREEDYDATA:message})"},
      {"HTTPD_ERRORLOG", "%{HTTPD20_ERRORLOG}|%{HTTPD24_ERRORLOG}"},

      // Syslog, as RFC 3164 describes it and as daemons write it to files.
      {"PROG", R"([!-Z\\^-~]+)"},
      {"SYSLOGHOST", "%{IPORHOST}"},
      {"SYSLOGPROG", R"(%{PROG:program}(?:\[%{POSINT:pid}\])?)"},
      {"SYSLOGFACILITY", "<%{NONNEGINT:facility}.%{NONNEGINT:priority}>"},
      {"SYSLOGBASE", "%{SYSLOGTIMESTAMP:timestamp}(?: %{SYSLOGFACILITY})? %{SYSLOGHOST:logsource} %{SYSLOGPROG}:"},
      {"SYSLOGBASE2",
       "(?:%{SYSLOGTIMESTAMP:timestamp}|%{TIMESTAMP_ISO8601:timestamp8601})(?: %{SYSLOGFACILITY})? "
       "%{SYSLOGHOST:logsource}(?: %{SYSLOGPROG}:)?"},
      {"SYSLOGLINE", "%{SYSLOGBASE2} %{GREEDYDATA:message}"},
      {"SYSLOGPAMSESSION",
       R"(%{SYSLOGBASE} (?=%{GREEDYDATA:message})%{WORD:pam_module}\(%{DATA:pam_caller}\): session )"
       R"(%{WORD:pam_session_state} for user %{USERNAME:username}(?: by %{GREEDYDATA:pam_by})?)"},
      {"CRON_ACTION", "[ A-Z]+"},
      {"CRONLOG", R"(%{SYSLOGBASE} \(%{USER:user}\) %{CRON_ACTION:action} \(%{DATA:message}\))"},

      // RFC 5424.
      {"SYSLOG5424PRINTASCII", "[!-~]+"},
      {"SYSLOG5424PRI", "<%{NONNEGINT:syslog5424_pri}>"},
      {"SYSLOG5424SD", R"(\[.*?\]+)"},
      {"SYSLOG5424BASE",
       "%{SYSLOG5424PRI}%{NONNEGINT:syslog5424_ver} +(?:-|%{TIMESTAMP_ISO8601:syslog5424_ts}) +"
       "(?:-|%{IPORHOST:syslog5424_host}) +(?:-|%{SYSLOG5424PRINTASCII:syslog5424_app}) +"
       "(?:-|%{SYSLOG5424PRINTASCII:syslog5424_proc}) +(?:-|%{SYSLOG5424PRINTASCII:syslog5424_msgid}) +"
       "(?:-|%{SYSLOG5424SD:syslog5424_sd})?"},
      {"SYSLOG5424LINE", "%{SYSLOG5424BASE} +%{GREEDYDATA:syslog5424_msg}"},

      // Java and Tomcat.
      {"JAVACLASS", R"([$A-Z_a-z][$\w]*(?:\.[$A-Z_a-z][$\w]*)*)"},
      {"JAVAFILE", R"([\w .-]+)"},
      {"JAVAMETHOD", R"(<(?:cl)?init>|[$A-Z_a-z][$\w]*)"},
      {"JAVATHREAD", R"([A-Z][A-Z]-Processor\d+)"},
      {"JAVALOGMESSAGE", "%{GREEDYDATA}"},
      {"JAVASTACKTRACEPART", R"(at %{JAVACLASS:class}\.%{WORD:method}\(%{JAVAFILE:file}(?::%{NUMBER:line})?\))"},
      {"CATALINA_DATESTAMP", R"(%{MONTH} %{MONTHDAY}, 20%{YEAR} %{HOUR}:?%{MINUTE}:?%{SECOND} [AP]M)"},
      {"CATALINALOG", "%{CATALINA_DATESTAMP:timestamp} %{JAVACLASS:class} %{JAVALOGMESSAGE:logmessage}"},
      {"TOMCAT_DATESTAMP", "20%{YEAR}-%{MONTHNUM}-%{MONTHDAY} %{HOUR}:?%{MINUTE}:?%{SECOND} %{ISO8601_TIMEZONE}"},
      {"TOMCATLOG",
       "%{TOMCAT_DATESTAMP:timestamp} [|] %{LOGLEVEL:level} [|] %{JAVACLASS:class} - %{JAVALOGMESSAGE:logmessage}"},

      // Databases.
      {"POSTGRESQL", "%{DATESTAMP:timestamp} %{TZ} %{DATA:user_id} %{GREEDYDATA:connection_id} %{POSINT:pid}"},
      {"REDISTIMESTAMP", "%{MONTHDAY} %{MONTH} %{TIME}"},
      {"REDISLOG", R"(\[%{POSINT:pid}\] %{REDISTIMESTAMP:timestamp} [*] )"},
  };
  return formats;
}

}  // namespace troupe::ingest
