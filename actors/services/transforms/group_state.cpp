#include "actors/services/transforms/group_state.hpp"

#include "base/bytes.hpp"
#include "base/json_fields.hpp"

namespace troupe {

std::optional<GroupState> GroupState::of(const Json& document) {
  const Json* text = document.find(field);
  if (text == nullptr) return std::nullopt;
  const Json json = Json::parse(text->string());
  JsonFields fields(json, field);
  GroupState state{fields.require("definition").as_unsigned(), fields.require("pass").string(), fields.require("key"),
                   aggs::Partial::from_json(fields.require("expired"))};
  for (const auto& [uuid, share] : fields.require("shares").members())
    state.shares[uuid] = aggs::Partial::from_json(share);
  return state;
}

std::string GroupState::to_text() const {
  Json json = Json::object({{"definition", definition}, {"pass", pass}, {"key", key}, {"expired", expired.to_json()}});
  Json& by_index = json["shares"] = Json::object();
  for (const auto& [uuid, share] : shares) by_index[uuid] = share.to_json();
  return json.dump();
}

void GroupState::advance(const SourceGroup& group, const SourceCensus& census, const std::set<std::string>& existing,
                         const aggs::PartialMetrics& metrics) {
  const SourceGroup::Share nothing;
  std::vector<aggs::Partial> gone = {expired};
  std::erase_if(shares, [&](const auto& entry) {
    const auto& [uuid, counted] = entry;
    const auto index = census.indices.find(uuid);
    if (index == census.indices.end()) {
      if (existing.contains(uuid)) return false;
      gone.push_back(counted);
    } else if (index->second.deletes) {
      const auto now = group.shares.find(uuid);
      const aggs::Partial& carried = (now == group.shares.end() ? nothing : now->second).carried;
      if (counted.docs > carried.docs) gone.push_back(metrics.without(counted, carried));
    }
    return true;
  });
  if (gone.size() > 1) expired = metrics.sum(gone);
  for (const auto& [uuid, share] : group.shares) {
    if (share.live.docs != 0) shares[uuid] = share.live;
  }
}

aggs::Partial GroupState::total(const aggs::PartialMetrics& metrics) const {
  std::vector<aggs::Partial> all = {expired};
  for (const auto& [uuid, share] : shares) all.push_back(share);
  return metrics.sum(all);
}

std::uint64_t definition_hash(const Transform& transform) {
  Json json = transform.to_json();
  return hash_bytes(Json::array({json["data_selection_query"], json["groups"], json["aggregations"]}).dump());
}

}  // namespace troupe
