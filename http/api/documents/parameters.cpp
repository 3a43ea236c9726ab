#include "http/api/documents/parameters.hpp"

#include "base/number_text.hpp"

namespace troupe {

WriteOptions write_options_of(const Request& request, Visibility visibility) {
  WriteOptions options{visibility, std::string(request.text("wait_for_active_shards"))};
  if (!options.active_copies.empty() && options.active_copies != "all" &&
      !parse_number<std::uint32_t>(options.active_copies)) {
    throw illegal_argument("cannot parse ActiveShardCount[{}]", options.active_copies);
  }
  options.timeout = request.duration("timeout").value_or(options.timeout);
  return options;
}

Visibility visibility_of(const Request& request) {
  const std::string refresh = request.param("refresh").value_or("false");
  if (refresh == "false") return Visibility::later;
  if (refresh == "wait_for") return Visibility::wait_for;
  if (refresh == "true" || refresh.empty()) return Visibility::immediate;
  throw illegal_argument("Unknown value for refresh: [{}].", refresh);
}

std::optional<SourceFilter> source_filter_of(const Request& request) {
  return SourceFilter::from_parameters(request.param("_source"), request.param("_source_includes"),
                                       request.param("_source_excludes"));
}

std::string_view pipeline_of(const Request& request) {
  if (request.param("pipeline") == "") throw validation_error("pipeline cannot be an empty string");
  return request.text("pipeline");
}

}  // namespace troupe
