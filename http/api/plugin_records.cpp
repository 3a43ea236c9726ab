#include "http/api/plugin_records.hpp"

#include <algorithm>

namespace troupe {

std::optional<std::int64_t> version_asked(const Request& request) {
  const auto seq_no = request.integer("if_seq_no");
  const auto term = request.integer("if_primary_term");
  if (seq_no.has_value() != term.has_value()) throw validation_error("if_seq_no and if_primary_term go together");
  if (!seq_no) return std::nullopt;
  return term == 1 && *seq_no < INT64_MAX ? *seq_no + 1 : 0;
}

Json record_head(std::string_view id, std::int64_t version) {
  return Json::object({{"_id", id}, {"_version", version}, {"_seq_no", version - 1}, {"_primary_term", 1}});
}

Json record_deletion(std::string_view id, std::int64_t version) {
  Json json = record_head(id, version + 1);
  json["_index"] = ".opendistro-ism-config";
  json["result"] = "deleted";
  json["_shards"] = Json::object({{"total", 1}, {"successful", 1}, {"failed", 0}});
  return json;
}

Json::Array page_of(const Request& request, Json::Array all, std::int64_t default_size, std::string_view order) {
  const std::string_view direction = request.one_of(order, {"asc", "desc", "ASC", "DESC"});
  if (direction == "desc" || direction == "DESC") std::ranges::reverse(all);
  const auto from = std::clamp<std::int64_t>(request.integer("from").value_or(0), 0, std::ssize(all));
  const auto size = std::clamp<std::int64_t>(request.integer("size").value_or(default_size), 0, std::ssize(all) - from);
  return {std::make_move_iterator(all.begin() + from), std::make_move_iterator(all.begin() + from + size)};
}

}  // namespace troupe
