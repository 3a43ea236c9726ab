#include "actors/services/documents/shard_bulk.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>

#include "actors/services/documents/document_update.hpp"
#include "actors/shards/document_routing.hpp"
#include "base/fiber.hpp"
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

/// An update is a get, and then a write on the condition that the document is still the same.
class ShardBulk {
 public:
  ShardBulk(const ClusterView& cluster, IndexService& indices, const ShardDocuments& primary, IndexMetadataPtr index,
            std::uint32_t shard, std::span<BulkItem* const> items)
      : cluster_(cluster),
        indices_(indices),
        shard_(primary),
        index_(std::move(index)),
        number_(shard),
        items_(items) {}

  void run(const WriteOptions& options) {
    Acknowledged acknowledged;
    attempt([&] {
      await_recovery(options);
      write_all();
    });
    const bool vouches = std::ranges::any_of(items_, reports_what_was_read);
    const Visibility visibility = last_seq_no_ >= 0 ? options.visibility : Visibility::later;
    if (has_applied_ || vouches) attempt([&] { acknowledged = shard_.await(last_seq_no_, visibility, vouches); });
    for (BulkItem* item : items_) {
      if (item->effect != WriteEffect::noop) item->acknowledged = acknowledged;
      if (item->error) ++shard_.counters().writes_failed;
    }
  }

 private:
  /// A noop, a conflict or a missing document is true only of the shard's real primary.
  static bool reports_what_was_read(const BulkItem* item) {
    return item->error ? item->error->status == 404 || item->error->status == 409 : item->effect == WriteEffect::noop;
  }

  /// If `step` fails, so do the writes that were applied but may not last, and what was read but may not be true.
  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const std::exception&) {
      const auto failure = std::make_shared<Error>(here(Error::current()));
      for (BulkItem* item : items_) {
        if (!item->error || reports_what_was_read(item)) item->error = failure;
      }
    }
  }

  void await_recovery(const WriteOptions& options) const {
    if (!shard_.recovers() || cluster_.changes().wait_until([&] { return !shard_.recovers(); }, options.deadline()))
      return;
    throw unavailable_shards("[{}][{}] primary shard is not active Timeout: [{}]", index_->name, number_,
                             duration_text(options.timeout));
  }

  void write_all() {
    const auto start = steady_clock::now();
    const bool has_updates = std::any_of(items_.begin(), items_.end(), [](BulkItem* item) { return item->update; });
    for (const BulkItem* item : items_) unbatched_bytes_ += item->id.size() + item->source.size();
    absl::flat_hash_set<std::string_view> unsettled_ids;
    Pacer pacer;
    for (BulkItem* item : items_) {
      // An update must see the earlier writes of its id, and its retries must precede the later ones.
      const bool repeats_id = has_updates && unsettled_ids.contains(item->id);
      if (repeats_id || pending_.size() >= most_batch_writes ||
          (batch_ && batch_->content_bytes() >= most_batch_bytes)) {
        settle();
        unsettled_ids.clear();
      }
      if (has_updates) unsettled_ids.insert(item->id);
      add(*item);
      unbatched_bytes_ -= item->id.size() + item->source.size();
      pacer.tick(16 + item->source.size() / 8);
    }
    settle();
    shard_.counters().write_nanos += std::chrono::nanoseconds(steady_clock::now() - start).count();
  }

  void add(BulkItem& item) {
    try {
      if (item.update) {
        add_update(item);
      } else if (item.action == WriteAction::remove) {
        add_delete(item, item.condition);
      } else {
        add_document(item, item.source, item.routing, item.condition);
      }
    } catch (const Error& error) {
      item.error = std::make_shared<Error>(error);
    }
  }

  void add_update(BulkItem& item) {
    using Kind = DocumentUpdate::Change::Kind;
    DocumentUpdate& update = *item.update;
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
    if (change.kind == Kind::write) {
      add_document(item, change.source, current && item.routing.empty() ? current->routing : item.routing, condition);
    } else if (change.kind == Kind::remove) {
      add_delete(item, condition);
    } else {
      ++shard_.counters().noop_updates;
      item.stamp = current ? current->stamp : Stamp{-1, -1, 0};
      // The reply vouches for the write that it found.
      last_seq_no_ = std::max(last_seq_no_, item.stamp.seq_no);
      if (current) change.source = std::move(current->source);
    }
    if (update.fetch) update.result_source = std::move(change.source);
  }

  void add_delete(BulkItem& item, const WriteCondition& condition) {
    batch().add_delete(item.id, condition);
    pending_.push_back(&item);
  }

  void add_document(BulkItem& item, std::string_view source, std::string_view routing,
                    const WriteCondition& condition) {
    document_.id = item.id;
    document_.routing = routing;
    for (int updates = 0;; ++updates) {
      document_.source = source;
      document_.fields.clear();
      document_.nested.clear();
      const std::optional<Json> new_fields = index_->mapping->parse_document(document_);
      if (!new_fields) break;
      if (updates == most_mapping_updates) throw illegal_state("the mapping of [{}] does not settle", index_->name);
      extend_mapping(*new_fields);
    }
    batch().add_document(document_, condition);
    pending_.push_back(&item);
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

  WriteBatch& batch() {
    if (!batch_) {
      // Analysed, a document is rarely three times its source.
      batch_ = std::make_shared<WriteBatch>(index_);
      batch_->reserve(std::min(items_.size(), most_batch_writes),
                      std::min(3 * unbatched_bytes_, most_batch_bytes * 9 / 8));
    }
    return *batch_;
  }

  /// Applies the batch, and then the updates that lost a race, until none is left.
  void settle() {
    for (submit(); !retries_.empty(); submit()) {
      for (BulkItem* item : std::exchange(retries_, {})) add(*item);
    }
  }

  void submit() {
    if (!batch_) return;
    const auto batch = std::exchange(batch_, nullptr);
    const std::vector<BulkItem*> items = std::exchange(pending_, {});
    std::vector<WriteOutcome> outcomes;
    has_applied_ = true;
    try {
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
  const ShardDocuments& shard_;
  IndexMetadataPtr index_;
  std::uint32_t number_;

  std::span<BulkItem* const> items_;
  std::size_t unbatched_bytes_ = 0;
  /// Its memory is used again for each document.
  Document document_;
  std::shared_ptr<WriteBatch> batch_;
  /// The item of each of the batch's writes.
  std::vector<BulkItem*> pending_;
  std::vector<BulkItem*> retries_;
  std::int64_t last_seq_no_ = -1;
  bool has_applied_ = false;
};

}  // namespace

void write_to_shard(const ClusterView& cluster, IndexService& indices, const ShardDocuments& primary,
                    IndexMetadataPtr index, std::uint32_t shard, std::span<BulkItem* const> items,
                    const WriteOptions& options) {
  this_job::give_way();
  ShardBulk(cluster, indices, primary, std::move(index), shard, items).run(options);
}

}  // namespace troupe
