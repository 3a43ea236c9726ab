#include "actors/services/rewrites/rewrite_slice.hpp"

#include <algorithm>
#include <utility>

#include "actors/services/rewrites/hit_rewriter.hpp"
#include "base/fiber.hpp"
#include "base/json_writer.hpp"

namespace troupe {
namespace {

class SliceRun {
 public:
  SliceRun(const Rewrite& rewrite, const DocumentService& documents, RewriteProgress& progress, std::uint32_t slice)
      : rewrite_(rewrite), documents_(documents), progress_(progress), slice_(slice) {
    time_for_batch();
  }

  void run(HitSource& source) {
    std::chrono::nanoseconds pause{};
    while (outcome_.failures.empty() && remaining() > 0) {
      const Refusable after_earlier_writes;
      HitPage page = source.next(rewrite_.keep_alive + pause);
      if (counts_.batches == 0) counts_.total = std::min(page.total, remaining());
      outcome_.timed_out = page.timed_out;
      outcome_.failures = std::move(page.failures);
      if (page.hits.empty() || outcome_.timed_out || !outcome_.failures.empty()) break;
      wait_out(pause);
      batch_size_ = page.hits.size();
      batch_start_ = Clock::now();
      pause = time_for_batch();
      write_page(page.hits);
    }
    progress_.report(slice_, counts_);
    progress_.add_outcome(outcome_);
    source.close();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::uint64_t remaining() const {
    return rewrite_.max_docs.value_or(UINT64_MAX) - counts_.created - counts_.updated - counts_.deleted;
  }

  /// Takes this slice's part of the rate as it is now, and returns how long the last batch should take by that.
  std::chrono::nanoseconds time_for_batch() {
    Throttle::Rate& rate = counts_.requests_per_second = rewrite_.throttle->rate();
    if (!rate) return {};
    *rate /= static_cast<float>(rewrite_.slices_at_once());
    const std::chrono::duration<double> time(static_cast<double>(batch_size_) / *rate);
    return std::chrono::round<std::chrono::nanoseconds>(
        std::min<std::chrono::duration<double>>(time, std::chrono::hours(1)));
  }

  /// A higher rate shortens the pause. A lower one cannot lengthen it, as the scroll is kept for no longer.
  void wait_out(std::chrono::nanoseconds pause) {
    Signal& changes = rewrite_.throttle->changes;
    for (;;) {
      const std::uint64_t seen = changes.count();
      pause = std::min(pause, time_for_batch());
      const auto start = Clock::now();
      const auto delay = batch_start_ + pause - start;
      if (delay.count() <= 0) return;
      counts_.delay = delay;
      progress_.report(slice_, counts_);
      const bool changed = changes.wait_past(seen, this_job::deadline_after(delay));
      counts_.delay = {};
      counts_.throttled += changed ? Clock::now() - start : delay;
      if (!changed) return;
    }
  }

  /// Near `max_docs` a page takes several bulks, because conflicts and noops do not count towards it.
  void write_page(std::span<const ScrolledHit> hits) {
    ++counts_.batches;
    Pacer pacer;
    while (!hits.empty() && remaining() > 0 && outcome_.failures.empty()) {
      Bulk bulk;
      HitRewriter rewriter(rewrite_, bulk);
      for (; !hits.empty() && bulk.items.size() < remaining(); hits = hits.subspan(1)) {
        if (auto item = rewriter.item_for(hits.front())) {
          bulk.items.push_back(std::move(*item));
        } else {
          ++counts_.noops;
        }
        pacer.tick(16);
      }
      documents_.write(bulk, rewrite_.writes);
      for (const BulkItem& item : bulk.items) count(item);
      progress_.report(slice_, counts_);
    }
  }

  void count(const BulkItem& item) {
    if (item.dropped) return void(++counts_.noops);
    if (!item.error) {
      const bool removal = item.action == WriteAction::remove;
      ++(removal ? counts_.deleted : item.effect == WriteEffect::created ? counts_.created : counts_.updated);
      outcome_.written.insert(item.target->name);
      return;
    }
    const bool conflict = item.error->is(version_conflict);
    counts_.conflicts += conflict ? 1 : 0;
    if (conflict && rewrite_.proceed_on_conflict) return;
    JsonWriter out;
    out.begin_object().field("index", item.target != nullptr ? item.target->name : item.index).field("id", item.id);
    item.error->write_members(out.begin_object("cause"));
    out.end_object().field("status", item.error->status).end_object();
    outcome_.failures.push_back(Json::parse(out.text()));
  }

  const Rewrite& rewrite_;
  const DocumentService& documents_;
  RewriteProgress& progress_;
  std::uint32_t slice_;
  RewriteCounts counts_;
  RewriteOutcome outcome_;
  /// Of the last batch.
  Clock::time_point batch_start_;
  std::size_t batch_size_ = 0;
};

}  // namespace

void rewrite_slice(const Rewrite& share, std::uint32_t slice, HitSource& source, const DocumentService& documents,
                   RewriteProgress& progress) {
  SliceRun(share, documents, progress, slice).run(source);
}

}  // namespace troupe
