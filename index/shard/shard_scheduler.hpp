#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "index/shard/shard_clock.hpp"

namespace troupe {

/// A shard's threads and clock: its actor's, or a test's. After each `then` too, whoever implements this calls
/// `Shard::advance`.
class ShardScheduler : public ShardClock {
 public:
  using Then = std::function<void(std::optional<Error>)>;
  enum class Work { disk, seal, merge };

  /// How long a shard waits before it tries failed work again.
  static constexpr std::chrono::seconds retry_delay{1};

  /// Runs `work` on another thread; and later, where the shard runs, `then` with what `work` threw.
  virtual void run(Work kind, std::function<void()> work, Then then) = 0;
};

}  // namespace troupe
