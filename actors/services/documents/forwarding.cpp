#include "actors/services/documents/forwarding.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/services/documents/document_update.hpp"
#include "actors/services/documents/get.hpp"
#include "actors/services/documents/shard_bulk.hpp"
#include "actors/shards/replica_calls.hpp"
#include "actors/shards/replication.hpp"
#include "base/msgpack.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

struct ForwardedUpdate {
  DocumentUpdate update;
  bool fetches = false;
  TROUPE_FIELDS(update.doc, update.upsert, update.script, update.doc_as_upsert, update.scripted_upsert,
                update.detect_noop, update.retry_on_conflict, fetches)
};

struct ForwardedWrite {
  WriteAction action = WriteAction::index;
  std::string id;
  std::string routing;
  std::string source;
  WriteCondition condition;
  /// A packed `ForwardedUpdate`, or empty.
  std::string update;
  TROUPE_FIELDS(action, id, routing, source, condition, update)
};

struct WriteCall {
  static constexpr const char* procedure = "primary/write";

  ShardName shard;
  Visibility visibility = Visibility::later;
  std::int64_t timeout_nanos = 0;
  std::vector<ForwardedWrite> writes;
  TROUPE_FIELDS(shard, visibility, timeout_nanos, writes)
};

struct ForwardedOutcome {
  /// At most one.
  std::vector<Error> error;
  WriteEffect effect = WriteEffect::noop;
  Acknowledged acknowledged;
  Stamp stamp;
  std::string result_source;
  TROUPE_FIELDS(error, effect, acknowledged.forced_refresh, acknowledged.copies, stamp, result_source)
};

struct GetCall {
  static constexpr const char* procedure = "shard/get";

  ShardName shard;
  std::string id;
  bool realtime = true;
  bool refresh = false;
  TROUPE_FIELDS(shard, id, realtime, refresh)
};

/// Whether the copy that was asked is gone or has another role, so that a newer state may name a better one.
bool is_misdirected(const Error& error) {
  constexpr std::string_view types[] = {"stale_primary_exception", "node_not_connected_exception",
                                        "node_closed_exception", "no_shard_available_action_exception",
                                        "illegal_index_shard_state_exception"};
  return std::find(std::begin(types), std::end(types), error.type) != std::end(types);
}

/// Whether applying a write twice leaves the document as applying it once does. A condition sees to that by failing.
bool is_repeatable(const BulkItem& item) {
  if (!item.update || item.condition.kind == WriteCondition::Kind::unchanged) return true;
  // A second attempt would merge `doc` into the `upsert` of the first.
  return item.update->script.is_null() && item.update->upsert.is_null();
}

Error outcome_unknown(const IndexMetadata& index, std::uint32_t shard, const BulkItem& item, Error cause) {
  return at_shard({503, "write_outcome_unknown_exception",
                   fmt::format("[{}]: the shard lost its primary during the write, which may or may not have been "
                               "applied; read the document before trying again",
                               item.id)},
                  index, shard)
      .caused_by(std::move(cause));
}

void write_as_primary(Node& node, const ShardName& shard, std::span<BulkItem* const> items,
                      const WriteOptions& options) {
  const IndexEntry entry = shard.local_entry(node);
  if (!entry.shards->primaries[shard.number])
    throw stale_primary("node [{}] does not have the primary of [{}][{}]", node.name(), shard.index, shard.number);
  write_to_shard(node, entry, shard.number, items, options);
}

std::string serve_write(Node& node, const WriteCall& call) {
  std::vector<BulkItem> items(call.writes.size());
  std::vector<BulkItem*> pointers;
  for (const ForwardedWrite& write : call.writes) {
    BulkItem& item = *pointers.emplace_back(&items[pointers.size()]);
    item = {.action = write.action,
            .id = write.id,
            .routing = write.routing,
            .source = write.source,
            .condition = write.condition};
    if (write.update.empty()) continue;
    auto forwarded = unpack<ForwardedUpdate>(write.update);
    item.update = std::make_shared<DocumentUpdate>(std::move(forwarded.update));
    if (forwarded.fetches) item.update->fetch.emplace();
  }
  write_as_primary(node, call.shard, pointers, {call.visibility, {}, std::chrono::nanoseconds(call.timeout_nanos)});
  std::vector<ForwardedOutcome> outcomes;
  outcomes.reserve(items.size());
  for (const BulkItem& item : items) {
    outcomes.push_back(
        {{}, item.effect, item.acknowledged, item.stamp, item.update ? std::move(item.update->result_source) : ""});
    if (item.error) outcomes.back().error = {*item.error};
  }
  return pack(outcomes);
}

void forward_writes(Node& node, const std::string& primary, const ShardName& shard, std::span<BulkItem* const> items,
                    const WriteOptions& options) {
  WriteCall call{shard, options.visibility, options.timeout.count(), {}};
  for (const BulkItem* item : items) {
    call.writes.push_back({item->action, std::string(item->id), std::string(item->routing), std::string(item->source),
                           item->condition,
                           item->update ? pack(ForwardedUpdate{*item->update, item->update->fetch.has_value()}) : ""});
  }
  auto outcomes =
      unpack<std::vector<ForwardedOutcome>>(node.peers()->call({primary, WriteCall::procedure, pack(call)}));
  for (std::size_t i = 0; i < items.size(); ++i) {
    ForwardedOutcome& outcome = outcomes.at(i);
    BulkItem& item = *items[i];
    if (!outcome.error.empty()) item.error = std::make_shared<Error>(std::move(outcome.error.front()));
    item.effect = outcome.effect;
    item.acknowledged = outcome.acknowledged;
    item.stamp = outcome.stamp;
    if (item.update) item.update->result_source = std::move(outcome.result_source);
  }
}

/// One attempt. Returns, having sent nothing, why the shard cannot take writes now; or throws.
std::optional<Error> try_primary(Node& node, const IndexMetadata& index, std::uint32_t shard,
                                 std::span<BulkItem* const> items, const WriteOptions& options) {
  const ClusterStatePtr state = node.state();
  const IndexEntry* entry = state->same_index(index);
  if (entry == nullptr) throw index_not_found(index.name);
  if (!entry->shards) throw index_closed(index);
  const ShardPlacement& placement = (*entry->placement)[shard];
  if (placement.primary.empty()) {
    return unavailable_shards("[{}][{}] primary shard is not active Timeout: [{}]", index.name, shard,
                              duration_text(options.timeout));
  }
  const auto active = std::count_if(placement.copies.begin(), placement.copies.end(),
                                    [](const ShardCopy& copy) { return copy.state == ShardCopy::State::in_sync; });
  if (auto shortage = copy_shortage(*entry->metadata, shard, active, options)) return shortage;
  const ShardName name{index.name, index.uuid, shard};
  if (placement.primary == node.id()) {
    write_as_primary(node, name, items, options);
  } else if (node.peers()->port_of(placement.primary) == nullptr) {
    // Calling would fail too, but would not say that nothing was sent.
    return unavailable_shards("[{}][{}] the primary's node is not connected Timeout: [{}]", index.name, shard,
                              duration_text(options.timeout));
  } else {
    forward_writes(node, placement.primary, name, items, options);
  }
  return std::nullopt;
}

}  // namespace

void write_to_primary(Node& node, const IndexEntry& index, std::uint32_t shard, std::span<BulkItem* const> items,
                      const WriteOptions& options) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  std::vector<BulkItem*> unsent(items.begin(), items.end());
  // The writes that an attempt may have applied, although it failed.
  std::set<BulkItem*> in_doubt;
  while (true) {
    std::optional<Error> failure;
    bool may_pass = false;
    try {
      failure = try_primary(node, *index.metadata, shard, unsent, options);
      may_pass = failure.has_value();
    } catch (const Error& error) {
      failure = error;
    }
    // Any other error of a whole attempt comes before its first write.
    const bool reply_lost = failure && failure->type == "node_not_connected_exception";
    const auto shared = failure ? std::make_shared<Error>(std::move(*failure)) : nullptr;
    std::erase_if(unsent, [&](BulkItem* item) {
      if (shared) item->error = shared;
      if (may_pass) return false;
      if (!item->error || !is_misdirected(*item->error)) return true;
      if (!reply_lost && std::exchange(item->effect, WriteEffect::noop) == WriteEffect::noop) return false;
      in_doubt.insert(item);
      return !is_repeatable(*item);
    });
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (unsent.empty() || (options.timeout.count() >= 0 && waited >= options.timeout) ||
        index.shards->replication->leaving())
      break;
    this_job::sleep_for(std::min<std::chrono::nanoseconds>(5ms + waited / 8, 100ms));
    for (BulkItem* item : unsent) item->error = nullptr;
  }
  // Such a write may have conflicted with itself, so no error may claim that it had no effect.
  for (BulkItem* item : in_doubt) {
    if (item->error)
      item->error = std::make_shared<Error>(outcome_unknown(*index.metadata, shard, *item, *item->error));
  }
}

std::optional<StoredDocument> get_from_any_copy(const std::vector<std::string>& nodes, const IndexEntry& index,
                                                std::uint32_t shard, std::string_view id, bool realtime, bool refresh) {
  Node& node = index.shards->replication->node;
  const GetCall call{{index.metadata->name, index.metadata->uuid, shard}, std::string(id), realtime, refresh};
  Error failure(503, "no_shard_available_action_exception",
                fmt::format("no copy of [{}][{}] is available", index.metadata->name, shard));
  for (const std::string& holder : nodes) {
    try {
      if (holder == node.id()) return get_from_local_copy(*index.shards, shard, id, realtime, refresh);
      return unpack<std::optional<StoredDocument>>(node.peers()->call({holder, GetCall::procedure, pack(call)}));
    } catch (const Error& error) {
      failure = error;
    }
  }
  throw std::move(failure);
}

void serve_documents(Node& node) {
  node.peers()->serve(WriteCall::procedure,
                      [&node](std::string_view request) { return serve_write(node, unpack<WriteCall>(request)); });
  node.peers()->serve(GetCall::procedure, [&node](std::string_view request) {
    const auto call = unpack<GetCall>(request);
    return pack(get_from_local_copy(*call.shard.local_entry(node).shards, call.shard.number, call.id, call.realtime,
                                    call.refresh));
  });
}

}  // namespace troupe
