#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "actors/shards/copy/copy.hpp"
#include "tests/simulation/model_disk.hpp"
#include "tests/simulation/node.hpp"

namespace troupe::simulation {

/// The product's `Copy` on a simulated node: what the shard's actor is in a real one.
class HostedCopy final : public std::enable_shared_from_this<HostedCopy>,
                         private CopyNetwork,
                         private PlacementStore,
                         private ShardClock {
 public:
  HostedCopy(Node& node, ShardId shard, const ShardPlacement& placement);

  void place(const ShardPlacement& placement);
  void advance() { copy.advance(); }
  void stop(bool commit);
  /// Runs `step` after a while, unless the copy has stopped by then, and advances.
  void later(Time delay, Step step);
  /// The same for a reply from the node.
  template <class T>
  Reply<T> here(Reply<T> reply) {
    return [weak = weak_from_this(), reply = std::move(reply)](Result<T> result) {
      const auto self = weak.lock();
      if (!self || self->stopped_) return;
      reply(std::move(result));
      self->advance();
    };
  }

  /// As the primary.
  void write(const Write& write);

  Node& node;
  const ShardId shard;
  ModelDisk disk{*this};
  Copy copy;

 private:
  void follow(const std::string& to, FollowOrder order, Reply<FollowAnswer> reply) override;
  void append(const std::string& to, AppendOrder order, Excerpt writes, Reply<Done> reply) override;
  void announce(Reply<Done> reply) override;
  void change(std::vector<ShardChange> changes, Reply<Done> reply) override;
  TimePoint now() const override { return TimePoint(node.world().time.now()); }
  void wake_at(TimePoint time) override {
    later(std::chrono::ceil<Time>(time - now()), [] {});
  }

  bool stopped_ = false;
};

}  // namespace troupe::simulation
