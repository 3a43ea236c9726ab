#include <caf/actor_system.hpp>
#include <caf/typed_response_promise.hpp>

#include "actors/runtime/job.hpp"
#include "actors/runtime/request_scope.hpp"
#include "actors/runtime/sliced_actor.hpp"
#include "actors/services/search/search_run.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

class Coordinator final : public SlicedActor<SearchActor> {
 public:
  Coordinator(caf::actor_config& config, SearchPlan plan) : SlicedActor(config), plan_(std::move(plan)) {
    group_.emplace(*this, plan_, [this] {
      if (fiber_waits()) run_slice();
    });
  }

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) { down.source == client_ ? quit() : group_->on_down(down); });
    return {
        [this](SliceAtom) { on_slice(); },
        [this](DeadlineAtom) { watch_deadlines(); },
        [this](RunSearch) { return start(); },
        [this](QueryStarted& started) {
          group_->on_started(started.attempt, caf::actor_cast<QueryActor>(current_sender()));
        },
        [this](QueryProgress& progress) { group_->on_progress(progress); },
        [this](ShardReply& reply) { group_->on_reply(reply); },
        [this](std::uint32_t deputy, Remark& remark) { group_->on_remark(deputy, remark); },
    };
  }

  /// Query actors monitor this one, and so stop too. So do deputies, whose conversations end.
  void on_exit() override {
    drop_fiber();
    promise_ = {};
    group_.reset();
    plan_ = {};
  }

 private:
  using Promise = caf::typed_response_promise<Result<SearchResult>>;

  Promise start() {
    // First, because making the promise takes the sender away.
    monitor(client_ = current_sender()->address());
    Promise promise = promise_ = make_response_promise<Result<SearchResult>>();
    start_ = clock().now();
    make_fiber([this] {
      const RequestScope admitted(plan_.account);
      result_ = SearchRun::complete(plan_, *group_);
    });
    if (watch_deadlines()) run_slice();
    return promise;
  }

  /// Returns whether the search goes on.
  bool watch_deadlines() {
    const auto& [timeout, cancel_after] = std::tie(plan_.request->timeout, plan_.options.cancel_after);
    if (!timeout && !cancel_after) return true;
    const std::chrono::nanoseconds elapsed = clock().now() - start_;
    if (cancel_after && elapsed >= *cancel_after) {
      finished(task_cancelled("cancelled task with reason: Cancellation timeout of {} is expired",
                              duration_text(*cancel_after)));
      return false;
    }
    if (timeout && elapsed >= *timeout) group_->interrupt();
    // A pending message keeps its actor's memory, so a far deadline is approached in steps.
    std::chrono::nanoseconds wait = std::chrono::seconds(1);
    for (const auto& deadline : {timeout, cancel_after}) {
      if (deadline && *deadline > elapsed) wait = std::min(wait, *deadline - elapsed);
    }
    delayed_send(SearchActor(this), wait, DeadlineAtom::value);
    return true;
  }

  void finished(std::optional<Error> error) override {
    promise_.deliver(error ? Result<SearchResult>(std::move(*error)) : Result<SearchResult>(std::move(result_)));
    quit();
  }

  SearchPlan plan_;
  std::optional<ShardGroup> group_;
  caf::actor_addr client_;
  Promise promise_;
  caf::actor_clock::time_point start_;
  SearchResult result_;
};

}  // namespace

SearchActor spawn_coordinator(caf::actor_system& system, SearchPlan plan) {
  return system.spawn<Coordinator, caf::lazy_init>(std::move(plan));
}

}  // namespace troupe
