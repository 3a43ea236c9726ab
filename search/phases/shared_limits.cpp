#include "search/phases/shared_limits.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace troupe {

void SharedLimits::add(Findings findings) {
  try {
    for (std::vector<SortValue>& values : findings.best) keep_best(std::move(values));
  } catch (const Error&) {
    best_.clear();
  }
  matches_ += findings.matches;
  const bool lowered = !best_.empty() && best_.size() == request_->depth() && is_better(best_.front(), limits_.bottom);
  const bool reached = !limits_.enough_hits && request_->count_up_to != SearchRequest::count_nothing &&
                       static_cast<std::int64_t>(matches_) > request_->count_up_to;
  if (lowered) limits_.bottom = best_.front();
  if (reached) limits_.enough_hits = true;
  if (lowered || reached) ++version_;
}

void SharedLimits::keep_best(std::vector<SortValue> values) {
  const auto before = [&](const auto& a, const auto& b) { return request_->sort.compare(a, b) < 0; };
  if (best_.size() == request_->depth()) {
    if (!before(values, best_.front())) return;
    std::pop_heap(best_.begin(), best_.end(), before);
    best_.pop_back();
  }
  best_.push_back(std::move(values));
  std::push_heap(best_.begin(), best_.end(), before);
}

void SharedLimits::adopt(Limits others) {
  const bool lowered = is_better(others.bottom, limits_.bottom);
  const bool reached = others.enough_hits && !limits_.enough_hits;
  if (lowered) limits_.bottom = std::move(others.bottom);
  if (reached) limits_.enough_hits = true;
  if (lowered || reached) ++version_;
}

bool SharedLimits::tightens(const Limits& others) const {
  return (limits_.enough_hits && !others.enough_hits) || is_better(limits_.bottom, others.bottom);
}

bool SharedLimits::is_better(const std::vector<SortValue>& bottom, const std::vector<SortValue>& other) const {
  try {
    return !bottom.empty() && (other.empty() || request_->sort.compare(bottom, other) < 0);
  } catch (const Error&) {
    return false;
  }
}

bool SharedLimits::spares(const ShardSurvey& survey) const {
  if (request_->visits_all_matches() || request_->suggesters) return false;
  if (!limits_.enough_hits && request_->count_up_to != SearchRequest::count_nothing) return false;
  if (request_->depth() == 0) return true;
  try {
    return survey.best && !limits_.bottom.empty() && request_->sort.compare(0, *survey.best, limits_.bottom[0]) > 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace troupe
