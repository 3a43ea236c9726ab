#include "actors/shards/shard_reads.hpp"

#include <algorithm>

#include "actors/net/peers.hpp"
#include "actors/shards/document_routing.hpp"
#include "actors/shards/local_copy.hpp"
#include "actors/shards/published_copy.hpp"
#include "actors/shards/readers/shard_target.hpp"
#include "actors/shards/shard_documents.hpp"

namespace troupe {
namespace {

bool has_started_on(const ShardPlacement& placement, const std::string& node) {
  return placement.copy_on(node)->state == ShardCopy::State::started;
}

/// Null if the actor has yet to read of this version of the metadata.
ReaderSourcePtr shown_source(const LocalCopy& copy, const IndexMetadata& index) {
  const auto shown = copy.status->shown();
  return shown && shown->source.reader.index->version >= index.version ? ReaderSourcePtr(shown, &shown->source)
                                                                       : nullptr;
}

}  // namespace

ShardReads::ShardReads(const ClusterView& cluster, const ShardHost& host, Peers& peers)
    : cluster_(cluster), host_(host), peers_(peers) {
  peers.serve(procedures::get, std::bind_front(&ShardReads::get_here, this));
}

std::vector<std::string> ShardReads::serving_nodes(const ClusterState& state, const IndexEntry& index,
                                                   std::uint32_t shard, const Preference& preference) const {
  const ShardPlacement& placement = (*index.placement)[shard];
  std::vector<std::string> nodes = placement.in_sync_nodes();
  std::erase_if(nodes, [&](const std::string& node) { return !peers_.reaches(node); });
  preference.order(nodes, cluster_.self(), state, index, shard);
  std::stable_partition(nodes.begin(), nodes.end(), [&](const auto& node) { return has_started_on(placement, node); });
  return nodes;
}

void ShardReads::add_targets(const ClusterState& state, const IndexEntry& index, std::span<const std::uint32_t> shards,
                             const Preference& preference, std::vector<ShardTarget>& targets) const {
  if (index.metadata->closed) throw index_closed(*index.metadata);
  const auto local = host_.find(index.metadata->uuid);
  for (const std::uint32_t shard : shards) {
    if (!preference.includes(shard)) continue;
    ShardTarget& target =
        targets.emplace_back(ShardTarget{index.metadata, shard, {}, preference.text(), state.version});
    for (std::string& node : serving_nodes(state, index, shard, preference)) {
      ShardTarget::Copy copy{.is_remote = node != cluster_.self().id,
                             .is_fallback = !has_started_on((*index.placement)[shard], node)};
      if (!copy.is_remote && local) {
        copy.reader = local->copies[shard].actor;
        if (copy.reader) copy.source = shown_source(local->copies[shard], *index.metadata);
      }
      copy.node = std::move(node);
      if (copy.is_remote || copy.reader) target.copies.push_back(std::move(copy));
    }
  }
}

bool ShardReads::choose_again(ShardTarget& target) const {
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry* index = state->same_index(*target.index);
  if (state->version == target.state_version || index == nullptr || index->metadata->closed) return false;
  std::vector<ShardTarget> chosen;
  add_targets(*state, *index, {&target.shard, 1}, Preference(target.preference), chosen);
  if (chosen[0].copies.empty()) return false;
  target.copies = std::move(chosen[0].copies);
  target.state_version = state->version;
  return true;
}

Voice ShardReads::converse(const std::string& node, Voice coordinator) const {
  return peers_.converse(node, std::move(coordinator));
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
