#include "actors/services/rewrites/rewrite_progress.hpp"

#include <algorithm>

namespace troupe {

void RewriteCounts::add(const RewriteCounts& other) {
  for (const auto count :
       {&RewriteCounts::total, &RewriteCounts::created, &RewriteCounts::updated, &RewriteCounts::deleted,
        &RewriteCounts::batches, &RewriteCounts::conflicts, &RewriteCounts::noops}) {
    this->*count += other.*count;
  }
  throttled += other.throttled;
  delay = std::max(delay, other.delay);
}

Json RewriteCounts::to_json() const {
  constexpr std::chrono::milliseconds milli(1);
  // Nothing is ever retried: a shard makes a bulk wait rather than reject it.
  Json json = Json::object({{"total", total},
                            {"updated", updated},
                            {"created", created},
                            {"deleted", deleted},
                            {"batches", batches},
                            {"version_conflicts", conflicts},
                            {"noops", noops},
                            {"retries", Json::object({{"bulk", 0}, {"search", 0}})},
                            {"throttled_millis", throttled / milli},
                            {"requests_per_second", double{requests_per_second.value_or(-1)}},
                            {"throttled_until_millis", delay / milli}});
  if (slice_id) json.members().insert(json.members().begin(), {"slice_id", *slice_id});
  return json;
}

RewriteProgress::RewriteProgress(TaskList::Entry& task, const RewriteCounts& whole, const Throttle& throttle,
                                 std::uint32_t slice_count)
    : task_(task), whole_(whole), throttle_(throttle), slices_(slice_count) {
  for (std::uint32_t slice = 0; slice < slice_count; ++slice) slices_[slice].slice_id = slice;
  task_.set_status(status());
}

RewriteProgress::~RewriteProgress() { task_.set_status(status()); }

void RewriteProgress::report(std::uint32_t slice, const RewriteCounts& counts) {
  const Lock lock(mutex_);
  slices_[slice] = counts;
  slices_[slice].slice_id = slice;
  // The status lists every slice, so with many it is made that much less often.
  constexpr std::size_t slices_per_report = 20;
  if (++reports_ % (1 + slices_.size() / slices_per_report) == 0) task_.set_status(sum_up());
}

void RewriteProgress::add_outcome(const RewriteOutcome& outcome) {
  const Lock lock(mutex_);
  outcome_.timed_out = outcome_.timed_out || outcome.timed_out;
  outcome_.failures.insert(outcome_.failures.end(), outcome.failures.begin(), outcome.failures.end());
  outcome_.written.insert(outcome.written.begin(), outcome.written.end());
}

RewriteOutcome RewriteProgress::outcome() const {
  const Lock lock(mutex_);
  return outcome_;
}

Json RewriteProgress::status() const {
  const Lock lock(mutex_);
  return sum_up();
}

Json RewriteProgress::sum_up() const {
  RewriteCounts sum = whole_;
  sum.requests_per_second = throttle_.rate();
  for (const RewriteCounts& slice : slices_) sum.add(slice);
  Json json = sum.to_json();
  if (slices_.size() == 1) return json;
  for (const RewriteCounts& slice : slices_) json["slices"].push_back(slice.to_json());
  return json;
}

}  // namespace troupe
