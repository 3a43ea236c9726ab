#include "actors/services/documents/get.hpp"

#include <chrono>

#include "actors/services/documents/forwarding.hpp"
#include "actors/services/search/copy_choice.hpp"
#include "actors/shards/shard_documents.hpp"
#include "index/shard/routing.hpp"

namespace troupe {

std::uint32_t shard_of(const DocumentTarget& target, std::string_view id) {
  const IndexMetadata& index = *target.index.metadata;
  if (target.routing.empty() && index.mapping->routing_required()) throw routing_missing(index, id);
  return ShardRouter(index).shard_of(id, target.routing);
}

std::optional<StoredDocument> get_document(const DocumentTarget& target, std::string_view id, bool realtime,
                                           bool refresh) {
  const std::uint32_t shard = shard_of(target, id);
  if (!target.index.placement) return get_from_local_copy(*target.index.shards, shard, id, realtime, refresh);
  const ShardPlacement& placement = (*target.index.placement)[shard];
  std::vector<std::string> nodes;
  for (const ShardCopy& copy : placement.copies) {
    if (copy.state == ShardCopy::State::in_sync)
      nodes.insert(copy.node == placement.primary ? nodes.begin() : nodes.end(), copy.node);
  }
  return get_from_any_copy(nodes, target.index, shard, id, realtime, refresh);
}

std::optional<StoredDocument> get_preferring(const Node& node, const std::string& preference,
                                             const DocumentTarget& target, std::string_view id, bool realtime,
                                             bool refresh) {
  if (preference.empty()) return get_document(target, id, realtime, refresh);
  const std::uint32_t shard = shard_of(target, id);
  const std::vector<std::string> nodes = choose_copies(node, target.index, shard, preference);
  return target.index.placement ? get_from_any_copy(nodes, target.index, shard, id, realtime, refresh)
                                : get_from_local_copy(*target.index.shards, shard, id, realtime, refresh);
}

std::optional<StoredDocument> get_from_local_copy(const IndexShards& shards, std::uint32_t number, std::string_view id,
                                                  bool realtime, bool refresh) {
  const ShardDocuments shard(shards, number);
  if (refresh) shard.refresh();
  const auto start = std::chrono::steady_clock::now();
  auto document = shard.get(id, realtime);
  ActivityCounter& counter = document ? shard.counters().gets_found : shard.counters().gets_missing;
  ++counter.total;
  counter.nanos += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  return document;
}

Error at_shard(Error error, const IndexMetadata& index, std::uint32_t shard) {
  return std::move(error).with("index", index.name).with("shard", std::to_string(shard)).with("index_uuid", index.uuid);
}

Error routing_missing(const IndexMetadata& index, std::string_view id) {
  return Error(400, "routing_missing_exception", fmt::format("routing is required for [{}]/[{}]", index.name, id))
      .with("index", index.name)
      .with("index_uuid", "_na_");
}

}  // namespace troupe
