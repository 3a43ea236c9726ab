#include "http/api/shards_json.hpp"

#include "base/json_writer.hpp"

namespace troupe {

Json shards_json(const ShardSummary& summary) {
  Json shards =
      Json::object({{"total", summary.total}, {"successful", summary.successful}, {"failed", summary.failures.size()}});
  for (const auto& [index, shard, error] : summary.failures)
    shards["failures"].push_back(Json::object({{"shard", shard}, {"index", index}, {"reason", error_json(error)}}));
  return Json::object({{"_shards", std::move(shards)}});
}

Json error_json(const Error& error) {
  JsonWriter out;
  out.begin_object();
  error.write_members(out);
  return Json::parse(out.end_object().text());
}

}  // namespace troupe
