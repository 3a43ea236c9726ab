#pragma once

#include <span>
#include <string_view>

namespace troupe::ingest {

struct GrokPattern {
  std::string_view name;
  std::string_view definition;
};

/// The built-in ones. They have the names and the fields that Logstash and OpenSearch give them.
std::span<const GrokPattern> grok_patterns();
/// Those of them that read the logs of some program.
std::span<const GrokPattern> grok_log_formats();

}  // namespace troupe::ingest
