#include "actors/services/transforms/transform_record.hpp"

namespace troupe {

std::optional<TransformRecord> TransformRecord::find(const ClusterState& state, const std::string& id) {
  const auto found = state.definitions(kind).find(id);
  if (found == state.definitions(kind).end()) return std::nullopt;
  Json json = found->second;
  return TransformRecord{
      Transform::parse(id, json["transform"]),
      json["uuid"].string(),
      json["version"].as_long(),
      json["updated_at"].as_long(),
      json["enabled_at"].as_long(),
      {json["status"].string(), json["failure_reason"], json["progress_at"].as_long(), json["stats"], json["after_key"],
       json["covered"], json["pending"], json["covered_baselines"], json["pending_baselines"],
       json["pass"].is_null() ? "" : json["pass"].string(), json["covered_at"].as_long()}};
}

TransformRecord TransformRecord::require(const ClusterState& state, const std::string& id) {
  auto record = find(state, id);
  if (!record) throw Error(404, "status_exception", fmt::format("Transform not found: [{}]", id));
  return std::move(*record);
}

std::optional<std::string> TransformRecord::revision_if_enabled(const Json& stored) {
  if (*stored.find("transform")->find("enabled") != true) return std::nullopt;
  return stored.find("uuid")->dump() + stored.find("version")->dump();
}

void TransformRecord::store(ClusterState& state) const {
  state.custom[kind][transform.id] = Json::object({{"transform", transform.to_json()},
                                                   {"uuid", uuid},
                                                   {"version", version},
                                                   {"updated_at", updated_millis},
                                                   {"enabled_at", enabled_millis},
                                                   {"status", progress.status},
                                                   {"failure_reason", progress.failure_reason},
                                                   {"progress_at", progress.updated_millis},
                                                   {"stats", progress.stats},
                                                   {"after_key", progress.after_key},
                                                   {"covered", progress.covered},
                                                   {"pending", progress.pending},
                                                   {"covered_baselines", progress.covered_baselines},
                                                   {"pending_baselines", progress.pending_baselines},
                                                   {"pass", progress.pass},
                                                   {"covered_at", progress.covered_millis}});
}

}  // namespace troupe
