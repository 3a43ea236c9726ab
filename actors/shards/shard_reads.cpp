#include "actors/shards/shard_reads.hpp"

#include "actors/net/messages.hpp"
#include "actors/net/peers.hpp"
#include "actors/shards/document_routing.hpp"
#include "actors/shards/local_copy.hpp"
#include "actors/shards/readers/shard_target.hpp"
#include "actors/shards/shard_documents.hpp"

namespace troupe {

ShardReads::ShardReads(const ClusterView& cluster, const ShardHost& host, Peers& peers)
    : cluster_(cluster), host_(host), peers_(peers) {
  peers.serve(procedures::get, std::bind_front(&ShardReads::get_here, this));
}

std::vector<std::string> ShardReads::serving_nodes(const ClusterState& state, const IndexEntry& index,
                                                   std::uint32_t shard, const Preference& preference) const {
  std::vector<std::string> nodes = (*index.placement)[shard].in_sync_nodes();
  std::erase_if(nodes, [&](const std::string& node) { return !peers_.reaches(node); });
  preference.order(nodes, cluster_.self(), state, index, shard);
  return nodes;
}

void ShardReads::add_targets(const ClusterState& state, const IndexEntry& index, std::span<const std::uint32_t> shards,
                             const Preference& preference, std::vector<ShardTarget>& targets) const {
  if (index.metadata->closed) throw index_closed(*index.metadata);
  const auto local = host_.find(index.metadata->uuid);
  const auto reader_on = [&](const std::string& node, std::uint32_t shard) -> ReaderActor {
    if (node == cluster_.self().id) return local ? ReaderActor(local->copies[shard].actor) : ReaderActor();
    const auto offered = peers_.actor_of(node);
    return offered ? caf::actor_cast<ReaderActor>(offered->actor) : ReaderActor();
  };
  for (const std::uint32_t shard : shards) {
    if (!preference.includes(shard)) continue;
    ShardTarget& target = targets.emplace_back(ShardTarget{index.metadata, shard});
    for (std::string& node : serving_nodes(state, index, shard, preference)) {
      if (ReaderActor reader = reader_on(node, shard)) target.copies.push_back({std::move(reader), std::move(node)});
    }
  }
}

std::vector<std::string> ShardReads::choose_copies(const IndexEntry& index, std::uint32_t shard,
                                                   const std::string& preference) const {
  if (index.metadata->closed) throw index_closed(*index.metadata);
  const Preference parsed(preference);
  if (!parsed.includes(shard))
    throw illegal_argument("[preference] leaves out [{}][{}], which the request reads", index.metadata->name, shard);
  std::vector<std::string> nodes = serving_nodes(*cluster_.state(), index, shard, parsed);
  if (!nodes.empty()) return nodes;
  throw no_shard_available("no copy of [{}][{}] {}is available", index.metadata->name, shard,
                           preference.empty() ? "" : "that fits [preference] ");
}

std::optional<StoredDocument> ShardReads::get(const DocumentTarget& target, std::string_view id,
                                              const GetOptions& options) const {
  const IndexMetadata& index = *target.index.metadata;
  const std::uint32_t shard = shard_of(target, id);
  const GetCall call{ShardAddress::of(index, shard), std::string(id), options.realtime, options.refresh};
  std::optional<Error> failure;
  // The copies may have moved since the request was resolved.
  for (IndexEntry entry = target.index;;) {
    for (const std::string& node : options.preference.empty() ? (*entry.placement)[shard].in_sync_nodes()
                                                              : choose_copies(entry, shard, options.preference)) {
      try {
        return peers_.call(procedures::get, node, call);
      } catch (const Error& error) {
        failure = error;
      }
    }
    const ClusterStatePtr state = cluster_.state();
    const IndexEntry* newest = state->same_index(index);
    if (newest == nullptr || (*newest->placement)[shard] == (*entry.placement)[shard]) break;
    entry = *newest;
  }
  throw failure.value_or(no_shard_available("no copy of [{}][{}] is available", index.name, shard));
}

std::optional<StoredDocument> ShardReads::get_here(const GetCall& call) const {
  const ShardDocuments shard(host_, call.shard);
  if (call.refresh) shard.refresh();
  const auto start = std::chrono::steady_clock::now();
  auto document = shard.get(call.id, call.realtime);
  ActivityCounter& counter = document ? shard.counters().gets_found : shard.counters().gets_missing;
  ++counter.total;
  counter.nanos += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  return document;
}

}  // namespace troupe
