#include "base/memory_budget.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace troupe {

Error budget_exceeded(std::string_view purpose, std::size_t wanted, std::size_t limit) {
  return Error(429, "circuit_breaking_exception",
               fmt::format("[request] Data too large, data for [{}] would be [{}] bytes, which is larger than the "
                           "limit of [{}] bytes",
                           purpose, wanted, limit))
      .with("bytes_wanted", wanted)
      .with("bytes_limit", limit)
      .with("durability", "TRANSIENT");
}

void MemoryBudget::charge(std::size_t bytes, std::string_view purpose) {
  const std::size_t limit = limit_;
  std::int64_t used = used_;
  while (bytes <= limit && static_cast<std::size_t>(used) <= limit - bytes) {
    if (used_.compare_exchange_weak(used, used + static_cast<std::int64_t>(bytes))) return;
  }
  note_refusal();
  throw budget_exceeded(purpose, used + bytes, limit);
}

void MemoryCharge::reserve(std::size_t bytes) {
  constexpr std::size_t step = 4096;  // Small charges do not each touch the shared counter.
  const std::size_t more = std::max(step, bytes - (reserved_ - held_));
  budget_.charge(more, purpose_);
  reserved_ += more;
}

}  // namespace troupe
