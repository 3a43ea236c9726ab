#pragma once

#include <caf/typed_event_based_actor.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "actors/shards/copy/copy.hpp"
#include "actors/shards/messages.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "actors/shards/stored_copy.hpp"

namespace troupe {

/// Gives a `Copy` and its `Shard` a mailbox, the runtime's pools and a clock.
class ShardActorImpl final : public ShardActor::base, private ShardScheduler {
 public:
  struct Setup {
    StoredCopy::Setup stored;
    UsePlace place;
    Replication* replication;
  };

  ShardActorImpl(caf::actor_config& config, Setup setup) : ShardActor::base(config), setup_(std::move(setup)) {}

  behavior_type make_behavior() override;
  void on_exit() override;

 private:
  void run(Work kind, std::function<void()> work, Then then) override;
  TimePoint now() const override { return clock().now(); }
  void wake_at(TimePoint time) override;

  void start();
  void use_place(const UsePlace& place);
  /// Lets the shard, and then the copy's machines, do what is due.
  void advance();
  /// The same for the machines alone.
  void settle();
  void show_status();
  /// Before anything that may change the copy; `settle` shows it again.
  void hide_copy();
  void show_copy();

  bool is_opening() const { return copy_->keeper().phase() == Keeper::Phase::opening; }
  /// Runs `action` once the copy has opened, or has failed to.
  void when_opened(std::function<void()> action);
  /// Answers the current message through `request`, at once.
  template <class T>
  caf::typed_response_promise<Result<T>> answer(const std::function<void(Reply<T>)>& request);
  /// The same once the copy has opened; or with the reason why it serves nothing.
  template <class T>
  caf::typed_response_promise<Result<T>> serve(std::function<void(Reply<T>)> request);
  std::optional<Error> refusal() const;
  Error not_ready(std::string_view what) const;

  /// Throws if the disk of another copy is at its flood stage: writes would cost the shard that copy.
  void check_other_disks() const;
  /// Words a `disk_full` as OpenSearch does its block.
  template <class T>
  Reply<T> blocking_when_full(Reply<T> reply) const;
  void apply(const ApplyWrites& writes, Reply<WriteOutcomes> reply);
  void replicate(const ReplicateWrites& writes, Reply<Done> reply);
  Shard& shard() { return *stored_->shard(); }
  ShardReader reader() { return {stored_->index(), setup_.stored.number, shard().snapshot()}; }
  Result<ReaderSource> source();
  Result<Whereabouts> whereabouts(const FindDocument& find);
  void stop(StopMode mode);
  void continue_stopping();

  Setup setup_;
  // They hold this actor's handle, so they go when it exits.
  std::optional<CopyLinks> links_;
  std::optional<StoredCopy> stored_;
  std::optional<Copy> copy_;

  std::shared_ptr<SearchCounters> searches_ = std::make_shared<SearchCounters>();
  /// It is kept while it is hidden, as most messages do not change it.
  std::shared_ptr<const PublishedCopy> published_;
  std::vector<std::function<void()>> after_opening_;
  /// Whether the status shows a recovery that is under way.
  bool recovers_ = false;

  enum class Life { running, stopping, closing, closed } life_ = Life::running;
  StopMode stop_mode_ = StopMode::commit;
  std::vector<caf::typed_response_promise<Result<Done>>> on_stopped_;
};

}  // namespace troupe
