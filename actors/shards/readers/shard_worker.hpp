#pragma once

#include <functional>
#include <memory>

#include "actors/runtime/request_scope.hpp"
#include "actors/runtime/sliced_actor.hpp"
#include "actors/shards/readers/activity.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "search/phases/shard_search.hpp"

namespace troupe {

/// What a query actor works on, and hands to its fetch actor.
struct ShardWork {
  /// Runs a step of `search`, which reads the shard's segments.
  void read(absl::FunctionRef<void()> step) const { read_segments(source.reader.snapshot->segments(), step); }

  Fetched fetch(std::span<const Hit> hits) const {
    if (hits.empty()) return {};
    const Activity fetching(source.counters, &SearchCounters::Group::fetch, search->request().stats_groups);
    Fetched fetched;
    read([&] { fetched = {search->fetch(hits)}; });
    return fetched;
  }

  CoordinatorActor coordinator;
  Attempt attempt;
  ReaderSource source;
  MemoryAccountPtr account;
  std::unique_ptr<ShardSearch> search;
};

/// An actor that works on one shard for a coordinator, and no longer than that lives.
template <class Handle>
class ShardWorker : public SlicedActor<Handle> {
 public:
  void on_exit() override {
    this->drop_fiber();
    // Only an exception in a handler leaves a reason.
    if (work_ && this->fail_state())
      reply(illegal_state("a shard's actor has failed: {}", to_string(this->fail_state())));
    work_.reset();
  }

 protected:
  ShardWorker(caf::actor_config& config, std::shared_ptr<ShardWork> work)
      : SlicedActor<Handle>(config), work_(std::move(work)) {}

  /// `step` runs as a part of the request.
  void make_step(std::function<void()> step) {
    this->make_fiber([this, step = std::move(step)] {
      const RequestScope admitted(work_->account);
      step();
    });
  }

  void follow_coordinator() {
    this->monitor(work_->coordinator);
    this->set_down_handler([this](caf::down_msg& /*coordinator*/) { this->quit(); });
  }

  template <class Content>
  void reply(Content content) {
    this->send(work_->coordinator, ShardReply{work_->attempt, std::move(content)});
  }

  void fail(Error error) {
    if (error.is(corrupt_index) && work_->source.on_damage) work_->source.on_damage(error);
    if (error.is(query_shard_error) && error.details.is_null()) {
      const IndexMetadata& index = *work_->source.reader.index;
      error = std::move(error).with("index", index.name).with("index_uuid", index.uuid);
    }
    reply(std::move(error));
    this->quit();
  }

  std::shared_ptr<ShardWork> work_;
};

/// Renders `hits`, and replies to the coordinator.
void start_fetch(caf::actor_system& system, std::shared_ptr<ShardWork> work, std::vector<Hit> hits);

}  // namespace troupe
