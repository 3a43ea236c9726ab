#include "actors/services/documents/shard_bulk.hpp"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <utility>

#include "actors/runtime/job_actor.hpp"
#include "actors/services/documents/bulk_ingestion.hpp"
#include "actors/services/documents/document_update.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/shards/document_routing.hpp"
#include "actors/shards/shard_documents.hpp"
#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

using std::chrono::steady_clock;

/// A batch is applied in one turn of the shard's actor, and is the step by which its buffer can overflow.
constexpr std::size_t most_batch_writes = 2048;
constexpr std::size_t most_batch_bytes = 2 << 20;
/// Each try maps all of a document's new fields; only a race with another change of the mapping needs a second.
constexpr int most_mapping_updates = 16;

/// Idle loops prepare so many writes at a time, of about this size in all, and none that is large.
constexpr std::size_t most_writes_ahead = 256;
constexpr std::size_t most_bytes_ahead = 512 << 10;
constexpr std::size_t largest_source_ahead = 32 << 10;

/// The calls of `write_to_shards` that run in this process. Beside another, a loop that is idle is no sign of an idle
/// core: the pools are building that one's segments.
std::atomic<std::size_t> running_bulks = 0;

/// What an update comes to, for the document as it was read.
struct UpdatePlan {
  std::optional<StoredDocument> current;
  DocumentUpdate::Change change;
  WriteCondition condition;

  std::string_view routing(const BulkItem& item) const {
    return current && item.routing.empty() ? current->routing : item.routing;
  }
};

/// As much of a write as was done ahead of its turn. None of that has an effect, or depends on other writes.
struct Prepared {
  std::optional<UpdatePlan> update;
  /// The mapping that has all fields of `document`, and has analysed it; null if none has.
  MappingPtr mapping;
  Document document;
};

/// An update is a get, and then a write on the condition that the document is still the same.
class ShardBulk {
 public:
  /// Throws unless this node has the primary.
  ShardBulk(const ClusterView& cluster, const ShardHost& host, IndexService& indices, const IngestService& ingest,
            const ShardItems& work)
      : cluster_(cluster),
        indices_(indices),
        ingest_(ingest),
        shard_(host, work.shard),
        number_(work.shard.shard),
        items_(work.items) {
    const ClusterStatePtr state = cluster.state();
    const IndexEntry* entry = state->same_index(work.shard.index, work.shard.uuid);
    if (entry == nullptr || !shard_.is_primary())
      throw stale_primary("node [{}] does not have the primary of [{}][{}]", cluster.self().name, work.shard.index,
                          number_);
    index_ = entry->metadata;
  }

  bool recovers() const { return shard_.recovers(); }

  /// Applies the writes. One of the `replies` will say whether they last.
  void write(const WriteOptions& options, Deadline deadline, Replies<Acknowledged>& replies) {
    try {
      await_recovery(options, deadline);
      write_all();
    } catch (const std::exception&) {
      fail(Error::current());
    }
    document_ = {};
    const bool vouches = std::ranges::any_of(items_, reports_what_was_read);
    const Visibility visibility = last_seq_no_ >= 0 ? options.visibility : Visibility::later;
    if (has_applied_ || vouches) reply_place_ = shard_.ask_to_acknowledge(last_seq_no_, visibility, vouches, replies);
  }

  void finish(std::span<const Result<Acknowledged>> replies) {
    const Result<Acknowledged> reply = reply_place_ ? replies[*reply_place_] : Acknowledged();
    if (!reply.ok()) fail(*reply.error);
    for (BulkItem* item : items_) {
      if (item->effect != WriteEffect::noop) item->acknowledged = reply.value;
      if (item->error) ++shard_.counters().writes_failed;
    }
  }

 private:
  /// A noop, a conflict or a missing document is true only of the shard's real primary.
  static bool reports_what_was_read(const BulkItem* item) {
    return item->error ? item->error->status == 404 || item->error->status == 409 : item->effect == WriteEffect::noop;
  }

  /// Fails the writes that were applied but may not last, and what was read but may not be true.
  void fail(Error error) {
    const auto failure = std::make_shared<Error>(here(std::move(error)));
    for (BulkItem* item : items_) {
      if (!item->error || reports_what_was_read(item)) item->error = failure;
    }
  }

  void await_recovery(const WriteOptions& options, Deadline deadline) const {
    if (!recovers() || cluster_.changes().wait_until([&] { return !recovers(); }, deadline)) return;
    throw unavailable_shards("[{}][{}] primary shard is not active Timeout: [{}]", index_->name, number_,
                             duration_text(options.timeout));
  }

  void write_all() {
    const auto start = steady_clock::now();
    const bool has_updates = std::any_of(items_.begin(), items_.end(), [](BulkItem* item) { return item->update; });
    for (const BulkItem* item : items_) unbatched_bytes_ += item->id.size() + item->source.size();
    HashSet<std::string_view> unsettled_ids;
    // An update that is read ahead would miss an earlier write of its id.
    const bool may_prepare = !has_updates || ids_are_distinct();
    std::vector<Prepared> ahead;
    bool is_prepared = false;
    Pacer pacer;
    for (std::size_t at = 0; at < items_.size(); ++at) {
      BulkItem* const item = items_[at];
      if (may_prepare && at % most_writes_ahead == 0)
        is_prepared = prepare(items_.subspan(at, std::min(most_writes_ahead, items_.size() - at)), ahead);
      // An update must see the earlier writes of its id, and its retries must precede the later ones.
      const bool repeats_id = has_updates && unsettled_ids.contains(item->id);
      if (repeats_id || pending_.size() >= most_batch_writes ||
          (batch_ && batch_->content_bytes() >= most_batch_bytes)) {
        settle();
        unsettled_ids.clear();
      }
      if (has_updates) unsettled_ids.insert(item->id);
      add(*item, is_prepared ? &ahead[at % most_writes_ahead] : nullptr);
      unbatched_bytes_ -= item->id.size() + item->source.size();
      pacer.tick(16 + item->source.size() / 8);
    }
    settle();
    shard_.counters().write_nanos += std::chrono::nanoseconds(steady_clock::now() - start).count();
  }

  bool ids_are_distinct() const {
    HashSet<std::string_view> ids;
    for (const BulkItem* item : paced(items_)) ids.insert(item->id);
    return ids.size() == items_.size();
  }

  /// Returns false if no loop is idle. A write that fails here is left for its turn, and fails then.
  bool prepare(std::span<BulkItem* const> items, std::vector<Prepared>& ahead) const {
    if (running_bulks > 1 || !this_job::runtime().has_idle_loop()) return false;
    ahead.resize(items.size());
    std::atomic<std::size_t> bytes = 0;
    return this_job::on_idle_loops(items.size(), [&](std::size_t at) {
      this_job::give_way();
      Prepared& prepared = ahead[at];
      prepared.update.reset();
      prepared.mapping.reset();
      // Its memory is used again, unless that is much.
      if (prepared.document.source.capacity() > 2 * most_bytes_ahead / most_writes_ahead) prepared = Prepared();
      try {
        const Refusable alone;
        if (bytes < most_bytes_ahead) bytes += prepare(*items[at], prepared);
        checkpoint();
      } catch (const std::exception&) {
        bytes += largest_source_ahead;
      }
    });
  }

  /// Returns about how much source it holds then.
  std::size_t prepare(const BulkItem& item, Prepared& prepared) const {
    if (item.action == WriteAction::remove || item.source.size() > largest_source_ahead) return 0;
    std::string_view source = item.source;
    std::string_view routing = item.routing;
    if (item.update) {
      const UpdatePlan& plan = prepared.update.emplace(plan_update(item));
      source = plan.change.source;
      routing = plan.routing(item);
      if (plan.change.kind != DocumentUpdate::Change::Kind::write || source.size() > largest_source_ahead)
        return source.size() + (plan.current ? plan.current->source.size() : 0);
    }
    if (!analyse(item, source, routing, prepared.document)) prepared.mapping = index_->mapping;
    return source.size();
  }

  void add(BulkItem& item, Prepared* prepared = nullptr) {
    try {
      const Refusable alone;
      const Document* analysed = prepared && prepared->mapping == index_->mapping ? &prepared->document : nullptr;
      if (item.update) {
        add_update(item, prepared && prepared->update ? std::move(*prepared->update) : plan_update(item), analysed);
      } else if (item.action == WriteAction::remove) {
        add_delete(item, item.condition);
      } else {
        add_document(item, item.source, item.routing, item.condition, analysed);
      }
    } catch (const Error& error) {
      item.error = std::make_shared<Error>(error);
    } catch (const OverBudget&) {
      if (!refusal_) refusal_ = std::make_shared<Error>(here(Error::current()));
      item.error = refusal_;
    }
  }

  UpdatePlan plan_update(const BulkItem& item) const {
    const DocumentUpdate& update = *item.update;
    std::optional<StoredDocument> current = shard_.get(item.id, true);
    WriteCondition condition{WriteCondition::Kind::absent};
    if (current) {
      const LastWrite last{current->stamp};
      if (!item.condition.next_version(&last)) throw here(item.condition.conflict(item.id, &last));
      if (!index_->mapping->source().enabled()) {
        throw here({400, "document_source_missing_exception", fmt::format("[{}]: document source missing", item.id)});
      }
      current->source = index_->mapping->source().visible(current->source);
      condition = {WriteCondition::Kind::unchanged, last.stamp.seq_no, last.stamp.primary_term};
    } else if (!update.upserts()) {
      throw here({404, "document_missing_exception", fmt::format("[{}]: document missing", item.id)});
    }

    DocumentUpdate::Change change =
        update.apply(*cluster_.state(), index_->name, item.id, current ? &*current : nullptr);
    if (update.ingests_result) ingest_change(ingest_, *index_, item, change);
    return {std::move(current), std::move(change), condition};
  }

  void add_update(BulkItem& item, UpdatePlan&& plan, const Document* analysed) {
    using Kind = DocumentUpdate::Change::Kind;
    auto& [current, change, condition] = plan;
    if (change.kind == Kind::write) {
      add_document(item, change.source, plan.routing(item), condition, analysed);
    } else if (change.kind == Kind::remove) {
      add_delete(item, condition);
    } else {
      ++shard_.counters().noop_updates;
      item.stamp = current ? current->stamp : Stamp{-1, -1, 0};
      // The reply vouches for the write that it found.
      last_seq_no_ = std::max(last_seq_no_, item.stamp.seq_no);
      if (current) change.source = std::move(current->source);
    }
    if (item.update->fetch) item.update->result_source = std::move(change.source);
  }

  void add_delete(BulkItem& item, const WriteCondition& condition) {
    add_to_batch(item, [&](WriteBatch& batch) { batch.add_delete(item.id, condition); });
  }

  /// Returns the fields that the mapping lacks, if there are any; the document is then of no use.
  std::optional<Json> analyse(const BulkItem& item, std::string_view source, std::string_view routing,
                              Document& document) const {
    document.id = item.id;
    document.routing = routing;
    document.source = source;
    document.fields.clear();
    document.nested.clear();
    return index_->mapping->parse_document(document);
  }

  /// `analysed` is the document, if it was analysed ahead.
  void add_document(BulkItem& item, std::string_view source, std::string_view routing, const WriteCondition& condition,
                    const Document* analysed) {
    for (int updates = 0; analysed == nullptr; ++updates) {
      const std::optional<Json> new_fields = analyse(item, source, routing, document_);
      if (!new_fields) break;
      if (updates == most_mapping_updates) throw illegal_state("the mapping of [{}] does not settle", index_->name);
      extend_mapping(*new_fields);
    }
    add_to_batch(item, [&](WriteBatch& batch) { batch.add_document(analysed ? *analysed : document_, condition); });
  }

  /// A batch is analysed with one mapping, so a new one ends it.
  void extend_mapping(const Json& new_fields) {
    submit();
    const IndexMetadataPtr newest = current_metadata();
    if (newest->mapping == index_->mapping) {
      try {
        indices_.map_fields(index_->name, new_fields);
      } catch (const Error&) {
        // Another write may have given a field another type first, which this document might fit.
        if (current_metadata()->mapping == index_->mapping) throw;
      }
    }
    index_ = current_metadata();
  }

  IndexMetadataPtr current_metadata() const {
    return cluster_.state()->require_index(index_->name, index_->uuid).metadata;
  }

  /// A batch has an account of its own, which closes when the shard takes it: the write buffers have their own limit.
  template <class Add>
  void add_to_batch(BulkItem& item, const Add& add) {
    if (!batch_) begin_batch();
    Spending::commit();
    pending_.push_back(&item);
    const ChargeTo its_own(batch_account_, false);
    add(*batch_);
  }

  void begin_batch() {
    MemoryAccountPtr account = this_job::open_account();
    const ChargeTo its_own(account);
    auto batch = std::make_shared<WriteBatch>(index_);
    // Analysed, a document is rarely three times its source.
    batch->reserve(std::min(items_.size(), most_batch_writes),
                   std::min(3 * unbatched_bytes_, most_batch_bytes * 9 / 8));
    Spending::heed_budget();
    batch_ = std::move(batch);
    batch_account_ = std::move(account);
  }

  /// Applies the batch, and then the updates that lost a race, until none is left.
  void settle() {
    for (submit(); !retries_.empty(); submit()) {
      for (BulkItem* item : std::exchange(retries_, {})) add(*item);
    }
  }

  void submit() {
    if (!batch_) return;
    Spending::commit();
    const MemoryAccountPtr account = std::move(batch_account_);
    const auto batch = std::exchange(batch_, nullptr);
    const std::vector<BulkItem*> items = std::exchange(pending_, {});
    std::vector<WriteOutcome> outcomes;
    has_applied_ = true;
    try {
      const ChargeTo its_own(account, false);
      outcomes = shard_.apply(batch);
    } catch (const Error& error) {
      const auto failure = std::make_shared<Error>(here(error));
      for (BulkItem* item : items) item->error = failure;
    }
    for (std::size_t write = 0; write < outcomes.size(); ++write)
      note_outcome(*items[write], *batch, write, outcomes[write]);
  }

  void note_outcome(BulkItem& item, const WriteBatch& batch, std::size_t write, const WriteOutcome& outcome) {
    const LastWrite* previous = outcome.previous ? &*outcome.previous : nullptr;
    if (outcome.stamp) {
      const bool existed = previous != nullptr && !previous->deleted;
      item.effect = batch.is_delete(write) ? (existed ? WriteEffect::deleted : WriteEffect::not_found)
                                           : (existed ? WriteEffect::updated : WriteEffect::created);
      item.stamp = *outcome.stamp;
      last_seq_no_ = std::max(last_seq_no_, item.stamp.seq_no);
    } else if (item.update && item.update->retry_on_conflict > 0) {
      --item.update->retry_on_conflict;
      retries_.push_back(&item);
    } else {
      item.error = std::make_shared<Error>(here(batch.condition(write).conflict(item.id, previous)));
    }
  }

  Error here(Error error) const { return at_shard(std::move(error), *index_, number_); }

  const ClusterView& cluster_;
  IndexService& indices_;
  const IngestService& ingest_;
  const ShardDocuments shard_;
  IndexMetadataPtr index_;
  std::uint32_t number_;

  std::span<BulkItem* const> items_;
  std::size_t unbatched_bytes_ = 0;
  /// Its memory is used again for each document.
  Document document_;
  std::shared_ptr<WriteBatch> batch_;
  MemoryAccountPtr batch_account_;
  /// The item of each of the batch's writes.
  std::vector<BulkItem*> pending_;
  std::vector<BulkItem*> retries_;
  /// Shared by the items for which there was no memory.
  std::shared_ptr<const Error> refusal_;
  std::int64_t last_seq_no_ = -1;
  bool has_applied_ = false;
  std::optional<std::size_t> reply_place_;
};

}  // namespace

void write_to_shards(const ClusterView& cluster, const ShardHost& host, IndexService& indices,
                     const IngestService& ingest, std::span<const ShardItems> shards, const WriteOptions& options) {
  Spending::commit();
  ++running_bulks;
  const absl::Cleanup ended = [] { --running_bulks; };
  const Deadline deadline = options.deadline();
  std::vector<std::unique_ptr<ShardBulk>> bulks;
  for (const ShardItems& work : shards) {
    try {
      bulks.push_back(std::make_unique<ShardBulk>(cluster, host, indices, ingest, work));
    } catch (const Error& error) {
      const auto failure = std::make_shared<Error>(error);
      for (BulkItem* item : work.items) item->error = failure;
    }
  }
  // Shards that are ready do not wait behind those that are not.
  std::partition(bulks.begin(), bulks.end(), [](const auto& bulk) { return !bulk->recovers(); });

  // Twice the cores, because a worker also waits for its shard's actor.
  const std::size_t workers = std::min(bulks.size(), 2 * this_job::runtime().loop_count());
  std::atomic<std::size_t> next = 0;
  this_job::in_parallel(workers, workers, [&](std::size_t /*worker*/) {
    this_job::give_way();
    std::vector<ShardBulk*> own;
    Replies<Acknowledged> replies;
    for (std::size_t at = next++; at < bulks.size(); at = next++)
      own.emplace_back(bulks[at].get())->write(options, deadline, replies);
    const std::vector<Result<Acknowledged>> acknowledged = replies.await();
    for (ShardBulk* bulk : own) bulk->finish(acknowledged);
  });
}

}  // namespace troupe
