#include "actors/shards/readers/helpers.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <utility>

#include "actors/runtime/request_scope.hpp"
#include "actors/runtime/sliced_actor.hpp"

namespace troupe {
namespace {

class Assistant final : public SlicedActor<HelperActor> {
 public:
  Assistant(caf::actor_config& config, QueryActor owner, std::size_t number, std::function<void()> work)
      : SlicedActor(config), owner_(std::move(owner)), number_(number) {
    make_fiber(std::move(work));
  }

  /// The first slice is queued, not run: it may have been dismissed already.
  behavior_type make_behavior() override {
    queue_slice();
    return {
        [this](SliceAtom) { on_slice(); },
        [this](InterruptAtom) { interrupt_fiber(); },
        [this](CancelAtom) { quit(); },
    };
  }

  void on_exit() override {
    drop_fiber();
    // Only an exception in a handler leaves a reason.
    if (fail_state()) report(illegal_state("a shard's helper has failed: {}", to_string(fail_state())));
    owner_ = nullptr;
  }

 private:
  void report(std::optional<Error> error) { send(owner_, HelpEnded{number_, std::move(error)}); }

  void finished(std::optional<Error> error) override {
    report(std::move(error));
    quit();
  }

  QueryActor owner_;
  std::size_t number_;
};

}  // namespace

Helpers::Helpers(caf::local_actor& owner, SnapshotPtr snapshot, MemoryAccountPtr account)
    : owner_(owner),
      runtime_(Runtime::of(owner.home_system())),
      snapshot_(std::move(snapshot)),
      account_(std::move(account)) {}

Helpers::~Helpers() {
  for (std::size_t helper = 0; helper < helpers_.size(); ++helper) dismiss(helper);
}

bool Helpers::worth_asking(std::chrono::nanoseconds spent, std::chrono::nanoseconds rest) const {
  if (interrupted_ || !runtime_.should_share(spent, rest) || !RequestScope::has_fibers_to_spare()) return false;
  // A helper may come to hold as much as its leader, which must not be what gets a request refused.
  const MemoryBudget& budget = runtime_.request_memory();
  return budget.used() < budget.limit() / 8;
}

std::size_t Helpers::start(std::function<void()> work) {
  std::function<void()> admitted = [work = std::move(work), snapshot = snapshot_, account = account_] {
    const RequestScope scope(account);
    read_segments(snapshot->segments(), work);
  };
  const std::size_t number = helpers_.size();
  helpers_.push_back(
      {runtime_.system().spawn<Assistant>(caf::actor_cast<QueryActor>(owner_.ctrl()), number, std::move(admitted))});
  runtime_.wake_idle_loop();
  return number;
}

void Helpers::await(std::size_t helper) {
  while (helpers_[helper].actor) Fiber::wait();
  if (helpers_[helper].error) throw std::move(*helpers_[helper].error);
}

void Helpers::dismiss(std::size_t helper) {
  if (const HelperActor actor = std::exchange(helpers_[helper].actor, nullptr))
    caf::anon_send(actor, CancelAtom::value);
}

void Helpers::interrupt() {
  interrupted_ = true;
  for (const Helper& helper : helpers_) {
    if (helper.actor) caf::anon_send(helper.actor, InterruptAtom::value);
  }
}

void Helpers::on_ended(HelpEnded& ended) { helpers_[ended.helper] = {HelperActor(), std::move(ended.error)}; }

}  // namespace troupe
