#include "actors/services/search/standing_work.hpp"

#include <algorithm>

#include "actors/runtime/job.hpp"
#include "actors/services/search/search.hpp"
#include "base/units.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {

bool is_transient(const Error& error) {
  return error.status == 429 || error.status == 503 || error.is(task_cancelled) || error.is(version_conflict) ||
         error.is(search_context_missing) || std::ranges::any_of(error.cause, is_transient);
}

std::string reason_of(const Error& error) {
  return error.cause.empty() ? error.reason : error.reason + ": " + reason_of(error.cause.front());
}

void sleep_until(std::int64_t millis) {
  constexpr std::int64_t longest = 60'000;
  for (std::int64_t now = now_millis(); now < millis; now = now_millis())
    this_job::sleep_for(std::chrono::milliseconds(std::min(longest, millis - now)));
}

}  // namespace troupe
