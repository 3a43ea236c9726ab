#pragma once

#include <caf/typed_event_based_actor.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/runtime/signal.hpp"
#include "actors/shards/messages.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "index/shard/shard.hpp"

namespace troupe {

/// Gives a `Shard` a mailbox, the runtime's pools and a clock.
class ShardActorImpl final : public ShardActor::base, private ShardScheduler {
 public:
  struct Setup {
    IndexMetadataPtr index;
    std::uint32_t number;
    ShardFolder folder;
    const DataFolder* data;
    std::shared_ptr<BufferPool> buffers;
    std::shared_ptr<ShardStatus> status;
    /// Notified when `status` has a new state.
    Signal* status_changed;
    MemoryBudget* request_memory;
    std::string node_id;
    /// A copy that starts as recovering opens when its primary says so.
    UseRole role;
  };

  ShardActorImpl(caf::actor_config& config, Setup setup) : ShardActor::base(config), setup_(std::move(setup)) {}

  behavior_type make_behavior() override;
  void on_exit() override;

 private:
  void run(Work kind, std::function<void()> work, Then then) override;
  TimePoint now() const override { return clock().now(); }
  void wake_at(TimePoint time) override;

  /// With `order`, as its primary says.
  void recover(std::optional<FollowPrimary> order = std::nullopt);
  void finish_recovery(const RecoveredShard& recovered, std::optional<Error> error);
  bool recovered() const { return phase_ == Phase::settled; }
  void use_role(UseRole role);
  void apply_role();
  bool has_role(CopyRole::Kind kind) const { return setup_.role.role.kind == kind; }
  bool obeys(const Mandate& mandate) const;
  Error stale_order() const;
  void follow(const FollowPrimary& order, const Reply<WriteHistory>& reply);
  void advance();
  void show(ShardStatus::State state);
  /// Runs `action` once the shard has recovered, or has failed to.
  void when_recovered(std::function<void()> action);
  /// Answers the current message through `request`; or with the reason why the shard serves nothing.
  template <class T>
  caf::typed_response_promise<Result<T>> serve(std::function<void(Reply<T>)> request);
  const std::optional<Error>& refusal() const { return shard_ ? shard_->refusal() : open_failure_; }
  ShardReader reader() const { return {setup_.index, setup_.number, shard_->snapshot()}; }
  Result<ReaderSource> source() const;
  Result<Whereabouts> whereabouts(const FindDocument& find) const;
  void stop(StopMode mode);

  /// A copy that recovers from its primary goes through these again.
  enum class Phase { opening, settled, closing_to_reopen };

  Setup setup_;
  Phase phase_ = Phase::opening;
  bool failure_reported_ = false;
  std::shared_ptr<SearchCounters> searches_ = std::make_shared<SearchCounters>();
  std::optional<Shard> shard_;
  std::optional<Error> open_failure_;
  std::vector<std::function<void()>> after_recovery_;
  std::vector<caf::typed_response_promise<Result<Done>>> on_stopped_;
};

}  // namespace troupe
