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
       R"(\[%{HTTPDERROR_DATE:timestamp}\] \[%{WORD:module}:%{LOGLEVEL:loglevel}\] )"
       R"(\[pid %{POSINT:pid}:tid %{NUMBER:tid}\] (?:\(%{POSINT:proxy_errorcode}\)%{DATA:proxy_errormessage}: )?)"
       R"((?:\[client %{IPORHOST:client}:%{POSINT:clientport}\] )?(?:%{DATA:errorcode}: )?%{GREEDYDATA:message})"},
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

      // HAProxy.
      {"HAPROXYTIME", R"(%{HOUR:haproxy_hour}:%{MINUTE:haproxy_minute}:%{SECOND:haproxy_second}(?!\d))"},
      {"HAPROXYDATE",
       "%{MONTHDAY:haproxy_monthday}/%{MONTH:haproxy_month}/%{YEAR:haproxy_year}:"
       "%{HAPROXYTIME:haproxy_time}.%{INT:haproxy_milliseconds}"},
      {"HAPROXY_HEAD",
       "(?:%{SYSLOGTIMESTAMP:syslog_timestamp}|%{TIMESTAMP_ISO8601:timestamp8601}) "
       "%{IPORHOST:syslog_server} %{SYSLOGPROG}:"},
      {"HAPROXY_ROUTE", R"(%{IP:client_ip}:%{INT:client_port} \[%{HAPROXYDATE:accept_date}\] )"
                        "%{NOTSPACE:frontend_name} %{NOTSPACE:backend_name}/%{NOTSPACE:server_name}"},
      {"HAPROXY_COUNTS",
       "%{NOTSPACE:termination_state} %{INT:actconn}/%{INT:feconn}/%{INT:beconn}/%{INT:srvconn}/"
       "%{NOTSPACE:retries} %{INT:srv_queue}/%{INT:backend_queue}"},
      {"HAPROXY_REQUEST",
       "%{WORD:http_verb} (?:%{URIPROTO:http_proto}://)?(?:%{USER:http_user}(?::[^@]*)?@)?"
       "%{URIHOST:http_host}?%{URIPATHPARAM:http_request}?(?: HTTP/%{NUMBER:http_version})?"},
      {"HAPROXYHTTPBASE",
       "%{HAPROXY_ROUTE} %{INT:time_request}/%{INT:time_queue}/%{INT:time_backend_connect}/"
       "%{INT:time_backend_response}/%{NOTSPACE:time_duration} %{INT:http_status_code} %{NOTSPACE:bytes_read} "
       "%{DATA:captured_request_cookie} %{DATA:captured_response_cookie} %{HAPROXY_COUNTS} "
       R"((?:\{%{DATA:captured_request_headers}\})? ?(?:\{%{DATA:captured_response_headers}\})? ?)"
       R"re("(?:<BADREQ>|%{HAPROXY_REQUEST})?")re"},
      {"HAPROXYHTTP", "%{HAPROXY_HEAD} %{HAPROXYHTTPBASE}"},
      {"HAPROXYTCP",
       "%{HAPROXY_HEAD} %{HAPROXY_ROUTE} %{INT:time_queue}/%{INT:time_backend_connect}/"
       "%{NOTSPACE:time_duration} %{NOTSPACE:bytes_read} %{HAPROXY_COUNTS}"},

      // Ruby's Logger.
      {"RUBY_LOGLEVEL", "DEBUG|INFO|WARN|ERROR|FATAL"},
      {"RUBY_LOGGER", R"([DEFIW], \[%{TIMESTAMP_ISO8601:timestamp} \#%{POSINT:pid}\] *%{RUBY_LOGLEVEL:loglevel} -- +)"
                      "%{DATA:progname}: %{GREEDYDATA:message}"},

      // Databases.
      {"POSTGRESQL", "%{DATESTAMP:timestamp} %{TZ} %{DATA:user_id} %{GREEDYDATA:connection_id} %{POSINT:pid}"},
      {"REDISTIMESTAMP", "%{MONTHDAY} %{MONTH} %{TIME}"},
      {"REDISLOG", R"(\[%{POSINT:pid}\] %{REDISTIMESTAMP:timestamp} [*] )"},
  };
  return formats;
}

}  // namespace troupe::ingest
