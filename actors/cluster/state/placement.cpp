#include "actors/cluster/state/placement.hpp"

#include <algorithm>

#include "actors/node/node.hpp"
#include "base/json_fields.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

constexpr std::string_view copy_state_names[] = {"in_sync", "recovering", "absent"};

/// Runs `change` on the shard's placement, if `term` is still its primary's.
void change_placement(Node& node, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                      const std::function<void(ShardPlacement&)>& change) {
  node.update_quietly([&](ClusterState& next) {
    const IndexEntry* entry = next.same_index(index);
    if (entry == nullptr) throw index_not_found(index.name);
    IndexPlacement placement = *entry->placement;
    if (placement[shard].primary_term != term) {
      throw Error(503, "stale_primary_exception",
                  fmt::format("[{}][{}] has a primary of term [{}], and this one is of term [{}]", index.name, shard,
                              placement[shard].primary_term, term));
    }
    change(placement[shard]);
    if (placement != *entry->placement)
      next.indices.at(index.name).placement = std::make_shared<IndexPlacement>(placement);
  });
}

}  // namespace

Member Member::from_json(const Json& json) {
  JsonFields fields(json, "member");
  return {fields.require("id").string(), fields.require("name").string(), fields.require("incarnation").string(),
          fields.require("host").string(), static_cast<std::uint16_t>(fields.require("port").as_int())};
}

Json Member::to_json() const {
  return Json::object({{"id", id}, {"name", name}, {"incarnation", incarnation}, {"host", host}, {"port", port}});
}

const ShardCopy* ShardPlacement::copy_on(const std::string& node) const {
  const auto found = std::ranges::find(copies, node, &ShardCopy::node);
  return found == copies.end() ? nullptr : &*found;
}

ShardCopy* ShardPlacement::copy_on(const std::string& node) {
  return const_cast<ShardCopy*>(std::as_const(*this).copy_on(node));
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

bool mark_copy_in_sync(Node& node, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                       const ShardCopy& copy) {
  bool marked = false;
  change_placement(node, index, shard, term, [&](ShardPlacement& placement) {
    ShardCopy* listed = placement.copy_on(copy.node);
    marked = listed != nullptr && listed->allocation == copy.allocation && listed->state != ShardCopy::State::absent;
    if (marked) listed->state = ShardCopy::State::in_sync;
  });
  return marked;
}

void mark_copy_stale(Node& node, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                     const std::string& copy_node) {
  change_placement(node, index, shard, term, [&](ShardPlacement& placement) {
    ShardCopy* copy = placement.copy_on(copy_node);
    const auto stands_in = [&](const ShardCopy& other) {
      return &other != copy && other.state == ShardCopy::State::in_sync;
    };
    if (copy == nullptr || copy->state == ShardCopy::State::absent) return;
    if (std::ranges::none_of(placement.copies, stands_in)) {
      if (placement.primary == copy_node) placement.failed_term = term;
      return;
    }
    copy->state = ShardCopy::State::recovering;
    copy->allocation = random_uuid();
    if (placement.primary == copy_node) placement.primary.clear();
  });
}

}  // namespace troupe
