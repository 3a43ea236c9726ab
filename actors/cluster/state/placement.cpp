#include "actors/cluster/state/placement.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

constexpr std::string_view copy_state_names[] = {"in_sync", "recovering", "absent"};

}  // namespace

const ShardCopy* ShardPlacement::copy_on(const std::string& node) const {
  const auto found = std::ranges::find(copies, node, &ShardCopy::node);
  return found == copies.end() ? nullptr : &*found;
}

ShardCopy* ShardPlacement::copy_on(const std::string& node) {
  return const_cast<ShardCopy*>(std::as_const(*this).copy_on(node));
}

bool ShardPlacement::is_in_sync_on(const std::string& node) const {
  const ShardCopy* copy = copy_on(node);
  return copy != nullptr && copy->state == ShardCopy::State::in_sync;
}

std::size_t ShardPlacement::in_sync_count() const {
  return std::ranges::count(copies, ShardCopy::State::in_sync, &ShardCopy::state);
}

std::vector<std::string> ShardPlacement::in_sync_nodes() const {
  std::vector<std::string> nodes;
  for (const ShardCopy& copy : copies) {
    if (copy.state == ShardCopy::State::in_sync)
      nodes.insert(copy.node == primary ? nodes.begin() : nodes.end(), copy.node);
  }
  return nodes;
}

IndexPlacementPtr placement_on(const Member& member, std::uint32_t shard_count) {
  auto placement = std::make_shared<IndexPlacement>(shard_count);
  for (ShardPlacement& shard : *placement) {
    shard.primary = member.id;
    shard.copies = {{member.id, ShardCopy::State::in_sync, random_uuid(), member.incarnation}};
  }
  return placement;
}

Json placement_to_json(const IndexPlacement& placement) {
  Json shards = Json::array();
  for (const ShardPlacement& shard : placement) {
    Json copies = Json::array();
    for (const ShardCopy& copy : shard.copies) {
      copies.push_back(Json::array({copy.node, copy_state_names[static_cast<std::size_t>(copy.state)], copy.allocation,
                                    copy.incarnation, copy.absent_since_millis}));
    }
    shards.push_back(Json::object({{"term", shard.primary_term},
                                   {"primary", shard.primary},
                                   {"copies", std::move(copies)},
                                   {"failed_term", shard.failed_term}}));
  }
  return shards;
}

IndexPlacement placement_from_json(const Json& json) {
  IndexPlacement placement;
  for (const Json& item : json.items()) {
    JsonFields fields(item, "placement");
    placement.push_back({fields.require("term").as_long(),
                         fields.require("primary").string(),
                         {},
                         fields.require("failed_term").as_long()});
    for (const Json& copy : fields.require("copies").items()) {
      const Json::Array& parts = copy.items();
      const auto* state = std::ranges::find(copy_state_names, parts.at(1).string());
      if (state == std::end(copy_state_names))
        throw illegal_state("a copy has the unknown state {}", parts.at(1).dump());
      placement.back().copies.push_back({parts.at(0).string(), static_cast<ShardCopy::State>(state - copy_state_names),
                                         parts.at(2).string(), parts.at(3).string(), parts.at(4).as_long()});
    }
  }
  return placement;
}

}  // namespace troupe
