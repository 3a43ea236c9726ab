#pragma once

#include <string>

#include "actors/net/conversation.hpp"

namespace troupe {

struct ShardTarget;

/// What a search needs of the cluster once it has chosen its shards. Thread-safe, and nothing waits.
class ShardRoutes {
 public:
  /// For a shard whose copies have all gone from where they were: gives it those of the newest state. Returns false,
  /// and changes nothing, if the state is still the same or has none. Throws a 400 if `preference` now fits none.
  virtual bool choose_again(ShardTarget& target) const = 0;
  /// Returns the voice that reaches a new deputy on that node, which answers to `coordinator`.
  virtual Voice converse(const std::string& node, Voice coordinator) const = 0;

 protected:
  ~ShardRoutes() = default;
};

}  // namespace troupe
