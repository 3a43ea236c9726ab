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
    counts_.requests_per_second = rewrite.requests_per_second;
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
      throttle();
      pause = time_for(page.hits.size());
      next_batch_at_ = Clock::now() + pause;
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

  std::chrono::nanoseconds time_for(std::size_t docs) const {
    if (!rewrite_.requests_per_second) return {};
    const std::chrono::duration<double> time(static_cast<double>(docs) / *rewrite_.requests_per_second);
    return std::chrono::round<std::chrono::nanoseconds>(
        std::min<std::chrono::duration<double>>(time, std::chrono::hours(1)));
  }

  void throttle() {
    const auto delay = next_batch_at_ - Clock::now();
    if (delay.count() <= 0) return;
    counts_.delay = delay;
    progress_.report(slice_, counts_);
    this_job::sleep_for(delay);
    counts_.throttled += std::exchange(counts_.delay, {});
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
  Clock::time_point next_batch_at_;
};

}  // namespace

void rewrite_slice(const Rewrite& share, std::uint32_t slice, HitSource& source, const DocumentService& documents,
                   RewriteProgress& progress) {
  SliceRun(share, documents, progress, slice).run(source);
}

}  // namespace troupe
