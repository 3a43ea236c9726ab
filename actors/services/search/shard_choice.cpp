#include "actors/services/search/shard_choice.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "actors/net/peers.hpp"
#include "actors/net/protocols.hpp"
#include "actors/services/search/copy_choice.hpp"
#include "actors/shards/protocols.hpp"
#include "base/bytes.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "index/shard/routing.hpp"

namespace troupe {
namespace {

/// The copies that are in sync and can be reached, by their nodes' ids.
std::vector<ShardTarget::Copy> serving_copies(const Node& node, const IndexEntry& index, std::uint32_t shard) {
  if (!index.placement) return {{index.shards->actors[shard], node.id()}};
  std::vector<ShardTarget::Copy> copies;
  for (const ShardCopy& copy : (*index.placement)[shard].copies) {
    if (copy.state != ShardCopy::State::in_sync) continue;
    if (copy.node == node.id()) {
      if (index.shards->actors[shard]) copies.push_back({index.shards->actors[shard], copy.node});
    } else if (const auto port = node.peers()->port_of(copy.node)) {
      copies.push_back({port->actor, copy.node});
    }
  }
  std::ranges::sort(copies, {}, &ShardTarget::Copy::node);
  return copies;
}

/// A request's `preference`.
class Preference {
 public:
  explicit Preference(std::string text) {
    constexpr std::string_view shards_prefix = "_shards:";
    if (text.starts_with(shards_prefix)) {
      const std::size_t end = std::min(text.find('|'), text.size());
      for (const std::string& item : split_list(text.substr(shards_prefix.size(), end - shards_prefix.size()))) {
        const auto number = parse_number<std::uint32_t>(item);
        if (!number) throw illegal_argument("[preference] names the shard [{}], which is not a number", item);
        shards_.insert(*number);
      }
      text.erase(0, end + 1);
    }
    static std::atomic<std::uint32_t> searches = 0;
    turn_ = text.empty() || text.starts_with('_') ? searches.fetch_add(1, std::memory_order_relaxed) : hash_bytes(text);
    const std::size_t colon = std::min(text.find(':'), text.size());
    kind_ = text.substr(0, colon);
    if (colon != text.size()) nodes_ = split_list(text.substr(colon + 1));
    const auto known = {"_local",   "_only_local",    "_primary",    "_primary_first",
                        "_replica", "_replica_first", "_only_nodes", "_prefer_nodes"};
    if (kind_.starts_with('_') && std::ranges::find(known, kind_) == known.end())
      throw illegal_argument("no Preference for [{}]", kind_);
  }

  bool includes(std::uint32_t shard) const { return shards_.empty() || shards_.contains(shard); }

  /// In the order in which they are tried.
  std::vector<ShardTarget::Copy> copies(const Node& node, const ClusterState& state, const IndexEntry& index,
                                        std::uint32_t shard) const {
    if (!index.placement && kind_.empty()) return {{index.shards->actors[shard], node.id()}};
    std::vector<ShardTarget::Copy> copies = serving_copies(node, index, shard);
    if (!copies.empty()) std::rotate(copies.begin(), copies.begin() + (turn_ + shard) % copies.size(), copies.end());

    const std::string& primary = index.placement ? (*index.placement)[shard].primary : node.id();
    const auto is_wanted = [&](const ShardTarget::Copy& copy) {
      if (kind_.ends_with("_local")) return copy.node == node.id();
      if (kind_.starts_with("_primary")) return copy.node == primary;
      if (kind_.starts_with("_replica")) return copy.node != primary;
      const auto member = state.members.find(copy.node);
      const std::string& name = member == state.members.end() ? node.name() : member->second.name;
      return !kind_.starts_with('_') || std::ranges::any_of(nodes_, [&](const std::string& pattern) {
        return pattern == copy.node || glob_match(pattern, name) || (pattern == "_local" && copy.node == node.id());
      });
    };
    const auto others = std::stable_partition(copies.begin(), copies.end(), is_wanted);
    if (kind_.starts_with("_only") || kind_ == "_primary" || kind_ == "_replica") copies.erase(others, copies.end());
    if (kind_ == "_only_nodes" && copies.empty()) {
      throw illegal_argument("no data nodes that [preference] names hold shard [{}][{}]", index.metadata->name, shard);
    }
    return copies;
  }

 private:
  std::set<std::uint32_t> shards_;
  std::string kind_;
  std::vector<std::string> nodes_;
  /// Which copy comes first.
  std::uint64_t turn_ = 0;
};

}  // namespace

ChosenShards choose_shards(const Node& node, const ClusterState& state, const ShardChoice& choice) {
  const Preference preference(choice.preference);
  const std::vector<std::string> asked_routing = split_list(choice.routing);
  ChosenShards chosen;
  for (IndexTarget& target : resolve_indices(state, choice.indices, choice.options)) {
    const IndexMetadata& index = *target.index.metadata;
    if (target.index.shards == nullptr) throw index_closed(index);
    if (!target.filter.is_null()) chosen.scopes[index.name].filter = std::move(target.filter);
    std::vector<std::string> routing = target.routing.empty() ? asked_routing : target.routing;
    if (!asked_routing.empty()) {
      std::erase_if(routing, [&](const std::string& value) { return std::ranges::count(asked_routing, value) == 0; });
    }
    for (const std::uint32_t shard : ShardRouter(index).shards_for(routing)) {
      if (preference.includes(shard))
        chosen.targets.push_back({target.index.metadata, shard, preference.copies(node, state, target.index, shard)});
    }
  }
  std::ranges::stable_sort(chosen.targets, {}, &ShardTarget::shard);
  return chosen;
}

std::vector<std::string> choose_copies(const Node& node, const IndexEntry& index, std::uint32_t shard,
                                       const std::string& preference) {
  if (index.shards == nullptr) throw index_closed(*index.metadata);
  const Preference parsed(preference);
  if (!parsed.includes(shard))
    throw illegal_argument("[preference] leaves out [{}][{}], which the request reads", index.metadata->name, shard);
  std::vector<std::string> nodes;
  for (ShardTarget::Copy& copy : parsed.copies(node, *node.state(), index, shard))
    nodes.push_back(std::move(copy.node));
  if (!nodes.empty()) return nodes;
  throw Error(503, "no_shard_available_action_exception",
              fmt::format("no copy of [{}][{}] {}is available", index.metadata->name, shard,
                          preference.empty() ? "" : "that fits [preference] "));
}

}  // namespace troupe
