#include "actors/services/documents/primary_writes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/services/documents/procedures.hpp"
#include "actors/shards/document_routing.hpp"
#include "base/fiber.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"
#include "index/metadata/index_definition.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {

/// What one attempt sends to one node.
struct Delivery {
  std::string node;
  std::vector<ShardItems> shards;
  bool reply_lost = false;
};

namespace {

/// Whether the copy that was asked is gone or has another role, so that a newer state may name a better one.
bool is_misdirected(const Error& error) {
  return is_reply_lost(error) || error.is(stale_primary) || error.is(node_closed) || error.is(no_shard_available) ||
         error.is(copy_not_ready);
}

/// Whether applying a write twice leaves the document as applying it once does. A condition sees to that by failing.
bool is_repeatable(const BulkItem& item) {
  if (!item.update || item.condition.kind == WriteCondition::Kind::unchanged) return true;
  // A second attempt would merge `doc` into the `upsert` of the first.
  return item.update->script.is_null() && item.update->upsert.is_null();
}

Error outcome_unknown(std::uint32_t shard, const BulkItem& item, Error cause) {
  return at_shard({503, "write_outcome_unknown_exception",
                   fmt::format("[{}]: the shard lost its primary during the write, which may or may not have been "
                               "applied; read the document before trying again",
                               item.id)},
                  *item.target, shard)
      .caused_by(std::move(cause));
}

/// The 503 for a shard with only `active` copies, if the writes want more.
std::optional<Error> copy_shortage(const IndexMetadata& index, std::uint32_t shard, std::size_t active,
                                   const WriteOptions& options) {
  const std::string wanted = active_copies_asked(options.active_copies, index);
  const auto needed = wanted == "all" ? index.replica_count() + 1 : parse_number<std::uint32_t>(wanted).value_or(1);
  if (needed <= active) return std::nullopt;
  return unavailable_shards(
      "[{}][{}] Not enough active copies to meet shard count of [{}] (have {}, needed {}). Timeout: [{}]", index.name,
      shard, wanted, active, needed, duration_text(options.timeout));
}

void fail_items(std::span<const ShardItems> shards, Error error) {
  const auto shared = std::make_shared<Error>(std::move(error));
  for (const ShardItems& shard : shards) {
    for (BulkItem* item : shard.items) item->error = shared;
  }
}

/// The writes that an attempt may have applied, although it failed, with their shards' numbers.
using Doubts = std::map<BulkItem*, std::uint32_t>;

/// Moves to `unsent` what another attempt may send, and do no harm.
void keep_misdirected(Delivery& delivery, std::vector<ShardItems>& unsent, Doubts& in_doubt) {
  for (ShardItems& shard : delivery.shards) {
    std::erase_if(shard.items, [&](BulkItem* item) {
      if (!item->error || !is_misdirected(*item->error)) return true;
      if (!delivery.reply_lost && std::exchange(item->effect, WriteEffect::noop) == WriteEffect::noop) return false;
      in_doubt[item] = shard.shard.shard;
      return !is_repeatable(*item);
    });
    if (!shard.items.empty()) unsent.push_back(std::move(shard));
  }
}

}  // namespace

PrimaryWrites::PrimaryWrites(const ClusterView& cluster, Peers& peers, const ShardHost& host, IndexService& indices,
                             const IngestService& ingest)
    : cluster_(cluster), peers_(peers), host_(host), indices_(indices), ingest_(ingest) {
  peers.serve(procedures::write, std::bind_front(&PrimaryWrites::write_forwarded, this));
}

void PrimaryWrites::write(std::vector<ShardItems> unsent, const WriteOptions& options) const {
  // What kept another node from writing may pass without this one hearing of it.
  constexpr std::chrono::milliseconds longest_pause{250};
  const Deadline deadline = options.deadline();
  Doubts in_doubt;
  for (;;) {
    const std::uint64_t seen = cluster_.changes().count();
    const bool is_last = this_job::deadline_after({}) >= deadline;
    std::vector<Delivery> deliveries = sort_by_node(unsent, options);
    const std::size_t waiting = unsent.size();
    this_job::in_parallel(deliveries.size(), deliveries.size(),
                          [&](std::size_t at) { deliver(deliveries[at], options); });
    for (Delivery& delivery : deliveries) keep_misdirected(delivery, unsent, in_doubt);
    if (unsent.empty() || is_last) break;
    if (host_.leaving()) {
      fail_items(unsent, node_closed("{}", shutting_down));
      break;
    }
    const Deadline next_try =
        unsent.size() == waiting ? deadline : std::min(deadline, this_job::deadline_after(longest_pause));
    // Another shard may have taken all the time, so a change meanwhile still earns these their attempt.
    if (cluster_.changes().count() == seen && !cluster_.changes().wait_past(seen, next_try) && next_try == deadline)
      break;
    for (const ShardItems& shard : unsent) {
      for (BulkItem* item : shard.items) item->error = nullptr;
    }
  }
  // Such a write may have conflicted with itself, so no error may claim that it had no effect.
  for (const auto& [item, shard] : in_doubt) {
    if (item->error) item->error = std::make_shared<Error>(outcome_unknown(shard, *item, *item->error));
  }
}

std::vector<Delivery> PrimaryWrites::sort_by_node(std::vector<ShardItems>& unsent, const WriteOptions& options) const {
  std::vector<Delivery> deliveries;
  for (ShardItems& shard : std::exchange(unsent, {})) {
    Result<std::string> node;
    try {
      node = primary_of(shard.shard, options);
    } catch (const Error& error) {
      fail_items({&shard, 1}, error);
      continue;
    }
    if (!node.ok()) {
      fail_items({&shard, 1}, std::move(*node.error));
      unsent.push_back(std::move(shard));
      continue;
    }
    auto delivery = std::ranges::find(deliveries, node.value, &Delivery::node);
    if (delivery == deliveries.end()) delivery = deliveries.insert(delivery, {std::move(node.value)});
    delivery->shards.push_back(std::move(shard));
  }
  return deliveries;
}

void PrimaryWrites::deliver(Delivery& delivery, const WriteOptions& options) const {
  if (delivery.node == cluster_.self().id)
    return write_to_shards(cluster_, host_, indices_, ingest_, delivery.shards, options);
  try {
    forward(delivery.node, delivery.shards, options);
  } catch (const Error& error) {
    delivery.reply_lost = is_reply_lost(error);
    fail_items(delivery.shards, error);
  }
}

Result<std::string> PrimaryWrites::primary_of(const ShardAddress& address, const WriteOptions& options) const {
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry& entry = require_open_index(*state, address.index, address.uuid);
  const IndexMetadata& index = *entry.metadata;
  const std::uint32_t shard = address.shard;
  const ShardPlacement& placement = (*entry.placement)[shard];
  if (placement.primary.empty()) {
    return unavailable_shards("[{}][{}] primary shard is not active Timeout: [{}]", index.name, shard,
                              duration_text(options.timeout));
  }
  if (auto shortage = copy_shortage(index, shard, std::max<std::size_t>(placement.active_count(), 1), options)) {
    if (!state->can_grow()) throw at_shard(std::move(*shortage), index, shard);
    return std::move(*shortage);
  }
  // Calling would fail too, but would not say that nothing was sent.
  if (!peers_.reaches(placement.primary)) {
    return unavailable_shards("[{}][{}] the primary's node is not connected Timeout: [{}]", index.name, shard,
                              duration_text(options.timeout));
  }
  return placement.primary;
}

void PrimaryWrites::forward(const std::string& node, std::span<const ShardItems> shards,
                            const WriteOptions& options) const {
  WriteCall call{{}, options.visibility, options.timeout, {}, {}};
  std::vector<BulkItem*> items;
  for (const ShardItems& shard : shards) {
    call.shards.push_back({shard.shard, shard.items.size()});
    items.insert(items.end(), shard.items.begin(), shard.items.end());
  }
  call.writes.reserve(items.size());
  Pacer pacer;
  for (const BulkItem* item : items) {
    pacer.tick();
    call.writes.push_back({item->action, item->id, item->routing, item->source, item->condition});
    if (item->action == WriteAction::update) call.updates.push_back({*item->update, item->update->fetch.has_value()});
  }
  const bool unbounded = options.timeout.count() < 0 || options.visibility == Visibility::wait_for;
  auto outcomes = peers_.call(procedures::write, node, call, unbounded ? deadlines::lengthy : options.timeout);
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

std::vector<ForwardedOutcome> PrimaryWrites::write_forwarded(const WriteCall& call) const {
  std::vector<BulkItem> items(call.writes.size());
  std::vector<BulkItem*> pointers;
  std::size_t updates = 0;
  for (const ForwardedWrite& write : call.writes) {
    BulkItem& item = *pointers.emplace_back(&items[pointers.size()]);
    item = {.action = write.action,
            .id = write.id,
            .routing = write.routing,
            .source = write.source,
            .condition = write.condition};
    if (write.action != WriteAction::update) continue;
    const ForwardedUpdate& forwarded = call.updates.at(updates++);
    item.update = std::make_shared<DocumentUpdate>(forwarded.update);
    if (forwarded.fetches) item.update->fetch.emplace();
  }
  std::vector<ShardItems> shards;
  std::span<BulkItem*> rest = pointers;
  for (const auto& [shard, count] : call.shards) {
    if (count > rest.size()) throw illegal_state("a call names more writes than it holds");
    shards.push_back({shard, {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(count)}});
    rest = rest.subspan(count);
  }
  write_to_shards(cluster_, host_, indices_, ingest_, shards, {call.visibility, {}, call.timeout});
  std::vector<ForwardedOutcome> outcomes;
  outcomes.reserve(items.size());
  for (const BulkItem& item : items) {
    outcomes.push_back(
        {{}, item.effect, item.acknowledged, item.stamp, item.update ? std::move(item.update->result_source) : ""});
    if (item.error) outcomes.back().error = {*item.error};
  }
  return outcomes;
}

}  // namespace troupe
