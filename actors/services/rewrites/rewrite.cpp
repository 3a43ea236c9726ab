#include "actors/services/rewrites/rewrite.hpp"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "actors/node/node.hpp"
#include "actors/services/rewrites/hit_rewriter.hpp"
#include "actors/services/rewrites/rewrite_progress.hpp"
#include "actors/shards/shards.hpp"
#include "base/fiber.hpp"
#include "base/json_writer.hpp"

namespace troupe {
namespace {

/// Rewrites the hits of one scroll.
class SliceRun {
 public:
  /// `rewrite` has this slice's share of the limits.
  SliceRun(const Rewrite& rewrite, Node& node, RewriteProgress& progress, std::uint32_t slice)
      : rewrite_(rewrite), node_(node), progress_(progress), slice_(slice) {
    counts_.requests_per_second = rewrite.requests_per_second;
  }

  void run(HitSource& source) {
    std::chrono::nanoseconds pause{};
    while (outcome_.failures.empty() && remaining() > 0) {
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
      bulk.run(node_, rewrite_.writes);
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
    const bool conflict = item.error->status == 409;
    counts_.conflicts += conflict ? 1 : 0;
    if (conflict && rewrite_.proceed_on_conflict) return;
    JsonWriter out;
    out.begin_object().field("index", item.target != nullptr ? item.target->name : item.index).field("id", item.id);
    item.error->write_members(out.begin_object("cause"));
    out.end_object().field("status", item.error->status).end_object();
    outcome_.failures.push_back(Json::parse(out.text()));
  }

  const Rewrite& rewrite_;
  Node& node_;
  RewriteProgress& progress_;
  std::uint32_t slice_;
  RewriteCounts counts_;
  RewriteOutcome outcome_;
  Clock::time_point next_batch_at_;
};

/// Adds to the body of a search what a rewrite needs of each hit.
Json prepared_search(const Rewrite& rewrite, Json body) {
  if (body.find("sort") == nullptr) body["sort"] = Json::array({"_doc"});
  if (body.find("size") == nullptr) body["size"] = 1000;
  if (rewrite.max_docs && !rewrite.proceed_on_conflict) {
    body["size"] = std::min<std::int64_t>(body["size"].as_long(), *rewrite.max_docs);
  }
  if (rewrite.kind == Rewrite::Kind::remove) body["_source"] = false;
  if (rewrite.kind != Rewrite::Kind::reindex) body["seq_no_primary_term"] = true;
  if (rewrite.script || rewrite.destination.version_type != VersionType::internal) body["version"] = true;
  return body;
}

/// Returns the reason if it was cancelled.
std::optional<std::string> run_slices(const Rewrite& rewrite, Node& node, const Json& search,
                                      const HitSourceOpener& open, RewriteProgress& progress) {
  // Each holds a scroll and a page, so further slices wait for their turn.
  constexpr std::uint32_t most_at_once = 20;
  const std::uint32_t at_once = std::min(rewrite.slices, most_at_once);
  Rewrite share = rewrite;
  if (share.max_docs) *share.max_docs /= rewrite.slices;
  if (share.requests_per_second) *share.requests_per_second /= static_cast<float>(at_once);

  std::atomic<std::uint32_t> next = 0;
  std::vector<std::function<void()>> workers(at_once, [&] {
    const this_job::Cancellable between_bulks;
    for (std::uint32_t slice = next++; slice < rewrite.slices; slice = next++) {
      Json body = prepared_search(share, search);
      if (rewrite.slices > 1) body["slice"] = Json::object({{"id", slice}, {"max", rewrite.slices}});
      SliceRun(share, node, progress, slice).run(*open(node, std::move(body)));
    }
  });
  // A lone worker would run in this job, and a cancel would then leave nobody to answer.
  if (at_once == 1) workers.emplace_back([] {});
  try {
    this_job::in_parallel(std::move(workers));
    return std::nullopt;
  } catch (const Error& error) {
    if (error.type != "task_cancelled_exception") throw;
    return error.reason.substr(error.reason.find(": ") + 2);
  }
}

void refresh_written(const Node& node, const std::set<std::string>& names) {
  const ClusterStatePtr state = node.state();
  std::vector<IndexEntry> indices;
  for (const std::string& name : names) {
    const auto entry = state->indices.find(name);
    if (entry != state->indices.end() && entry->second.shards) indices.push_back(entry->second);
  }
  for (Result<Done>& result : refresh_shards(indices)) result.throw_if_failed();
}

/// A response has only the counts that its kind of rewrite can raise.
void drop_idle_counts(Rewrite::Kind kind, Json& status) {
  if (kind != Rewrite::Kind::reindex) status.erase("created");
  if (kind == Rewrite::Kind::remove) status.erase("updated");
  if (Json* slices = status.find("slices")) {
    for (Json& slice : slices->items()) drop_idle_counts(kind, slice);
  }
}

}  // namespace

Json Rewrite::run(Node& node, const Json& search, const HitSourceOpener& open, TaskList::Entry& task) const {
  const auto start = std::chrono::steady_clock::now();
  RewriteCounts whole{.requests_per_second = requests_per_second};
  if (const Json* slice = search.find("slice"); slice != nullptr && slice->find("id") != nullptr) {
    whole.slice_id = slice->find("id")->as_int();
  }
  RewriteProgress progress(task, whole, slices);
  const std::optional<std::string> cancelled = run_slices(*this, node, search, open, progress);
  const RewriteOutcome& outcome = progress.outcome();
  if (refresh && !cancelled) refresh_written(node, outcome.written);

  Json response = progress.status();
  drop_idle_counts(kind, response);
  const auto took = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  response.members().insert(response.members().begin(), {{"took", took}, {"timed_out", outcome.timed_out}});
  if (cancelled) response["canceled"] = *cancelled;
  response["failures"] = outcome.failures;
  return response;
}

}  // namespace troupe
