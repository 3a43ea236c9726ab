#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "actors/runtime/signal.hpp"
#include "base/number_text.hpp"

namespace troupe {

/// A task's `requests_per_second`, which `_rethrottle` may change while it runs. Thread-safe.
class Throttle {
 public:
  /// None for no limit.
  using Rate = std::optional<float>;

  static Rate parse_rate(std::string_view text) {
    const Rate rate = parse_number<float>(text);
    if (rate == -1) return std::nullopt;
    if (rate > 0) return rate;
    throw illegal_argument("[requests_per_second] must be a float greater than 0. Use -1 to disable throttling.");
  }

  Rate rate() const {
    const float rate = rate_;
    return rate > 0 ? Rate(rate) : std::nullopt;
  }
  void set_rate(Rate rate) {
    rate_ = rate.value_or(0);
    changes.notify();
  }

  Signal changes;

 private:
  std::atomic<float> rate_ = 0;
};

}  // namespace troupe
