#include "actors/services/transforms/checkpoints.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "actors/net/peers.hpp"
#include "actors/services/transforms/procedures.hpp"
#include "actors/shards/shard_host.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

CopyCheckpoints own_checkpoints(const ClusterState& state, const ShardHost& host,
                                const std::vector<std::string>& names) {
  std::vector<IndexEntry> indices;
  for (const std::string& name : names) {
    if (const IndexEntry* index = state.open_index(name)) indices.push_back(*index);
  }
  CopyCheckpoints checkpoints;
  const std::vector<Result<ShardStats>> all = host.stats(indices);
  auto shard = all.begin();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t left = index.metadata->shard_count; left > 0; --left, ++shard) {
      Result<std::int64_t>& own = checkpoints[index.metadata->uuid].emplace_back();
      own.error = shard->error;
      if (own.ok())
        own.value = std::min(shard->value.reader.snapshot->last_seq_no(), shard->value.storage.durable_seq_no);
    }
  }
  return checkpoints;
}

/// By node.
std::map<std::string, CopyCheckpoints> gather_checkpoints(const Peers& peers, const std::vector<IndexEntry>& indices) {
  std::set<std::string> holders;
  std::vector<std::string> names;
  for (const IndexEntry& index : indices) {
    names.push_back(index.metadata->name);
    for (const ShardPlacement& shard : *index.placement) {
      for (std::string& holder : shard.readers()) holders.insert(std::move(holder));
    }
  }
  std::map<std::string, CopyCheckpoints> by_node;
  for (auto& [node, reply] : peers.call_each(procedures::checkpoints, {holders.begin(), holders.end()}, names))
    by_node[node] = reply.value_or_throw();
  return by_node;
}

/// What has happened to one index between two checkpoints.
struct Advance {
  std::string index;
  std::int64_t writes = 0;
  /// The lowest earlier checkpoint among the shards that have moved.
  std::int64_t since = INT64_MAX;
};

std::vector<Advance> advances(const ClusterState& state, const Json& from, const Json& to) {
  std::vector<Advance> found;
  for (const auto& [name, index] : state.indices) {
    const Json* before = from.find(index.metadata->uuid);
    const Json* after = to.find(index.metadata->uuid);
    if (after == nullptr) continue;
    Advance& advance = found.emplace_back(Advance{name});
    for (std::size_t shard = 0; shard < after->items().size(); ++shard) {
      const std::int64_t old = before == nullptr ? -1 : before->items().at(shard).as_long();
      const std::int64_t writes = after->items()[shard].as_long() - old;
      if (writes <= 0) continue;
      advance.writes += writes;
      advance.since = std::min(advance.since, old);
    }
  }
  return found;
}

}  // namespace

CheckpointReader::CheckpointReader(const ClusterView& cluster, Peers& peers, const ShardHost& host) : peers_(peers) {
  peers.serve(procedures::checkpoints, [&cluster, &host](const std::vector<std::string>& names) {
    return own_checkpoints(*cluster.state(), host, names);
  });
}

Json CheckpointReader::read(const std::vector<IndexEntry>& indices) const {
  auto by_node = gather_checkpoints(peers_, indices);
  Json checkpoints = Json::object();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      std::int64_t least = INT64_MAX;
      for (const std::string& holder : (*index.placement)[shard].readers()) {
        auto& reported = by_node[holder][index.metadata->uuid];
        if (reported.empty()) throw unavailable_shards("[{}] has just been closed or deleted", index.metadata->name);
        least = std::min(least, reported.at(shard).value_or_throw());
      }
      if (least == INT64_MAX) throw unavailable_shards("[{}][{}] has no copy yet", index.metadata->name, shard);
      checkpoints[index.metadata->uuid].push_back(least);
    }
  }
  return checkpoints;
}

bool goes_back(const Json& from, const Json& to) {
  return std::ranges::any_of(to.members(), [&](const JsonMember& index) {
    const Json* before = from.find(index.key);
    return before != nullptr &&
           !std::ranges::equal(before->items(), index.value.items(), std::less_equal(), &Json::as_long, &Json::as_long);
  });
}

Json changes_query(const ClusterState& state, const Json& from, const Json& to) {
  const auto wrap = [](std::string key, Json value) { return Json::object({{std::move(key), std::move(value)}}); };
  Json clauses;
  for (const Advance& advance : advances(state, from, to)) {
    if (advance.writes == 0) continue;
    const Json filters = Json::array(
        {wrap("term", wrap("_index", advance.index)), wrap("range", wrap("_seq_no", wrap("gt", advance.since)))});
    clauses.push_back(wrap("bool", wrap("filter", filters)));
  }
  return clauses.is_null() ? clauses : wrap("bool", wrap("should", clauses));
}

Json writes_between(const ClusterState& state, const Json& from, const Json& to) {
  Json writes = Json::object();
  for (const Advance& advance : advances(state, from, to)) writes[advance.index] = advance.writes;
  return writes;
}

}  // namespace troupe
