#include "actors/shards/preference.hpp"

#include <algorithm>
#include <atomic>

#include "base/bytes.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"

namespace troupe {

Preference::Preference(std::string text) : text_(text) {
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

void Preference::order(std::vector<std::string>& nodes, const LocalNode& self, const ClusterState& state,
                       const IndexEntry& index, std::uint32_t shard) const {
  std::ranges::sort(nodes);
  if (!nodes.empty()) std::rotate(nodes.begin(), nodes.begin() + (turn_ + shard) % nodes.size(), nodes.end());
  if (!kind_.starts_with('_')) return;
  const std::string& primary = (*index.placement)[shard].primary;
  const auto is_wanted = [&](const std::string& node) {
    if (kind_.ends_with("_local")) return node == self.id;
    if (kind_.starts_with("_primary")) return node == primary;
    if (kind_.starts_with("_replica")) return node != primary;
    const auto member = state.members.find(node);
    const std::string& name = member == state.members.end() ? self.name : member->second.name;
    return std::ranges::any_of(nodes_, [&](const std::string& pattern) {
      return pattern == node || glob_match(pattern, name) || (pattern == "_local" && node == self.id);
    });
  };
  const auto others = std::stable_partition(nodes.begin(), nodes.end(), is_wanted);
  if (kind_.starts_with("_only") || kind_ == "_primary" || kind_ == "_replica") nodes.erase(others, nodes.end());
  if (kind_ == "_only_nodes" && nodes.empty()) {
    throw illegal_argument("no data nodes that [preference] names hold shard [{}][{}]", index.metadata->name, shard);
  }
}

}  // namespace troupe
