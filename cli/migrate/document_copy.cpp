#include "cli/migrate/document_copy.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "base/json_writer.hpp"
#include "cli/client/terminal_text.hpp"
#include "cli/load/bulk_batch.hpp"
#include "cli/migrate/shard_pages.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

/// A write that is under way can become searchable after some that began later, so a run goes back by this many.
constexpr std::int64_t overlapping_writes = 1000;
/// A document that is updated during the copy moves past its end.
constexpr int most_rounds = 3;
constexpr std::uint64_t most_refusals_shown = 10;

BulkBatch batch_of(std::vector<ScrolledHit>& hits) {
  BulkBatch batch;
  for (ScrolledHit& hit : hits) {
    JsonWriter action;
    action.begin_object().begin_object("index").field("_id", hit.id);
    if (!hit.document.routing.empty()) action.field("routing", hit.document.routing);
    action.field("version", hit.document.stamp.version).field("version_type", "external_gte").end_object().end_object();
    // JSON has line breaks only between tokens.
    std::ranges::replace(hit.document.source, '\n', ' ');
    batch.body.append(action.take()).append(1, '\n').append(hit.document.source) += '\n';
    batch.written += hit.id;
    batch.items.push_back({0, batch.body.size(), batch.written.size()});
  }
  return batch;
}

class IndexCopy {
 public:
  IndexCopy(DocumentCopy& copy, const MigratedIndex& index) : copy_(copy), index_(index) {}

  CopyShortfall run(const std::string& target_uuid) {
    const std::string source_uuid = index_.settings.text("index.uuid").value_or("");
    for (const SourceShard& shard : SourceShard::all_of(copy_.source, index_))
      copy_shard(shard, fmt::format("{}/{}/{}", source_uuid, target_uuid, shard.number));
    return {refused_, may_lack_writes_};
  }

 private:
  void copy_shard(const SourceShard& shard, const std::string& key) {
    ProgressFile::Mark mark = copy_.marks.of(key);
    copy_.bar.advance(mark.documents);
    ShardPages pages(copy_.source, index_, shard, std::max<std::int64_t>(mark.seq_no - overlapping_writes, -1));
    if (pages.newest() < shard.last_write) await_refresh();
    const std::uint64_t refused_before = refused_;
    for (int round = 0; round < most_rounds; ++round) {
      const std::int64_t end = pages.newest();
      if (end <= pages.position()) break;
      // The next page is read while this one is written.
      const auto read = [&] { return std::async(std::launch::async, [&] { return pages.next(end); }); };
      for (auto reading = read(); reading.valid();) {
        std::vector<ScrolledHit> hits = reading.get();
        const std::int64_t reached = pages.position();
        if (reached < end) reading = read();
        const auto fresh =
            std::ranges::count_if(hits, [&](const auto& hit) { return hit.document.stamp.seq_no > mark.seq_no; });
        deliver(hits);
        copy_.bar.advance(fresh);
        mark = {std::max(mark.seq_no, reached), mark.documents + fresh};
        // A later run tries a refused document again.
        if (refused_ == refused_before) copy_.marks.set(key, mark);
      }
    }
  }

  /// The last writes are deletions, or are not searchable yet. The source is not asked to refresh: it is only read.
  void await_refresh() {
    if (std::exchange(has_waited_, true)) return;
    const auto interval = index_.settings.duration("index.refresh_interval", 1s);
    may_lack_writes_ = interval <= 0s || interval > 1min;
    if (!may_lack_writes_) std::this_thread::sleep_for(interval + 200ms);
  }

  void deliver(std::vector<ScrolledHit>& hits) {
    static const std::atomic<bool> never_stop = false;
    const BulkBatch batch = batch_of(hits);
    const BatchOutcome outcome =
        deliver_batch(batch, copy_.target, index_path(index_.name) + "/_bulk?pipeline=_none", 5min, never_stop);
    if (outcome.failure) throw Error(*outcome.failure);
    copy_.sent += outcome.accepted;
    for (const auto& [item, reason] : outcome.refused) {
      if (++refused_ > most_refusals_shown) continue;
      copy_.bar.clear();
      fmt::print("{}\n", printable(fmt::format("Refused: document [{}] of [{}]: {}", batch.written_of(item),
                                               index_.name, reason)));
    }
  }

  DocumentCopy& copy_;
  const MigratedIndex& index_;
  std::uint64_t refused_ = 0;
  bool may_lack_writes_ = false;
  bool has_waited_ = false;
};

}  // namespace

CopyShortfall DocumentCopy::run(const MigratedIndex& index, const std::string& target_uuid) {
  return IndexCopy(*this, index).run(target_uuid);
}

}  // namespace troupe
