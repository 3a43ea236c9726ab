#include "actors/services/documents/primary_writes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/services/documents/procedures.hpp"
#include "actors/services/documents/shard_bulk.hpp"
#include "actors/shards/document_routing.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"
#include "index/metadata/index_definition.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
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

Error outcome_unknown(const IndexMetadata& index, std::uint32_t shard, const BulkItem& item, Error cause) {
  return at_shard({503, "write_outcome_unknown_exception",
                   fmt::format("[{}]: the shard lost its primary during the write, which may or may not have been "
                               "applied; read the document before trying again",
                               item.id)},
                  index, shard)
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

}  // namespace

PrimaryWrites::PrimaryWrites(const ClusterView& cluster, Peers& peers, const ShardHost& host, IndexService& indices)
    : cluster_(cluster), peers_(peers), host_(host), indices_(indices) {
  peers.serve(procedures::write, std::bind_front(&PrimaryWrites::write_forwarded, this));
}

void PrimaryWrites::write(const IndexMetadata& index, std::uint32_t shard, Items items,
                          const WriteOptions& options) const {
  // What kept another node from writing may pass without this one hearing of it.
  constexpr std::chrono::milliseconds longest_pause{250};
  const Deadline deadline = options.deadline();
  std::vector<BulkItem*> unsent(items.begin(), items.end());
  // The writes that an attempt may have applied, although it failed.
  std::set<BulkItem*> in_doubt;
  while (true) {
    const std::uint64_t seen = cluster_.changes().count();
    std::optional<Error> failure;
    bool may_pass = false;
    try {
      failure = attempt(index, shard, unsent, options);
      may_pass = failure.has_value();
    } catch (const Error& error) {
      failure = error;
    }
    // Any other error of a whole attempt comes before its first write.
    const bool reply_lost = failure && is_reply_lost(*failure);
    const auto shared = failure ? std::make_shared<Error>(std::move(*failure)) : nullptr;
    std::erase_if(unsent, [&](BulkItem* item) {
      if (shared) item->error = shared;
      if (may_pass) return false;
      if (!item->error || !is_misdirected(*item->error)) return true;
      if (!reply_lost && std::exchange(item->effect, WriteEffect::noop) == WriteEffect::noop) return false;
      in_doubt.insert(item);
      return !is_repeatable(*item);
    });
    if (unsent.empty()) break;
    if (host_.leaving()) {
      const auto closed = std::make_shared<Error>(node_closed("{}", shutting_down));
      for (BulkItem* item : unsent) item->error = closed;
      break;
    }
    const Deadline next_try = may_pass ? deadline : std::min(deadline, this_job::deadline_after(longest_pause));
    if (!cluster_.changes().wait_past(seen, next_try) && next_try == deadline) break;
    for (BulkItem* item : unsent) item->error = nullptr;
  }
  // Such a write may have conflicted with itself, so no error may claim that it had no effect.
  for (BulkItem* item : in_doubt) {
    if (item->error) item->error = std::make_shared<Error>(outcome_unknown(index, shard, *item, *item->error));
  }
}

std::optional<Error> PrimaryWrites::attempt(const IndexMetadata& index, std::uint32_t shard, Items items,
                                            const WriteOptions& options) const {
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry& entry = require_open_index(*state, index.name, index.uuid);
  const ShardPlacement& placement = (*entry.placement)[shard];
  if (placement.primary.empty()) {
    return unavailable_shards("[{}][{}] primary shard is not active Timeout: [{}]", index.name, shard,
                              duration_text(options.timeout));
  }
  if (auto shortage =
          copy_shortage(*entry.metadata, shard, std::max<std::size_t>(placement.active_count(), 1), options)) {
    if (!state->can_grow()) throw at_shard(std::move(*shortage), index, shard);
    return shortage;
  }
  // Calling would fail too, but would not say that nothing was sent.
  if (!peers_.reaches(placement.primary)) {
    return unavailable_shards("[{}][{}] the primary's node is not connected Timeout: [{}]", index.name, shard,
                              duration_text(options.timeout));
  }
  const ShardAddress address = ShardAddress::of(index, shard);
  placement.primary == cluster_.self().id ? write_here(address, items, options)
                                          : forward(placement.primary, address, items, options);
  return std::nullopt;
}

void PrimaryWrites::write_here(const ShardAddress& shard, Items items, const WriteOptions& options) const {
  const ShardDocuments copy(host_, shard);
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry* entry = state->same_index(shard.index, shard.uuid);
  if (entry == nullptr || !copy.is_primary())
    throw stale_primary("node [{}] does not have the primary of [{}][{}]", cluster_.self().name, shard.index,
                        shard.shard);
  write_to_shard(cluster_, indices_, copy, entry->metadata, shard.shard, items, options);
}

void PrimaryWrites::forward(const std::string& primary, const ShardAddress& shard, Items items,
                            const WriteOptions& options) const {
  WriteCall call{shard, options.visibility, options.timeout, {}, {}};
  call.writes.reserve(items.size());
  for (const BulkItem* item : items) {
    call.writes.push_back({item->action, item->id, item->routing, item->source, item->condition});
    if (item->action == WriteAction::update) call.updates.push_back({*item->update, item->update->fetch.has_value()});
  }
  const bool unbounded = options.timeout.count() < 0 || options.visibility == Visibility::wait_for;
  auto outcomes = peers_.call(procedures::write, primary, call, unbounded ? deadlines::lengthy : options.timeout);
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
  write_here(call.shard, pointers, {call.visibility, {}, call.timeout});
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
