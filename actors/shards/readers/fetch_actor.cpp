#include <caf/actor_system.hpp>

#include "actors/shards/readers/shard_worker.hpp"

namespace troupe {
namespace {

class Fetcher final : public ShardWorker<FetchActor> {
 public:
  Fetcher(caf::actor_config& config, std::shared_ptr<ShardWork> work, std::vector<Hit> hits)
      : ShardWorker(config, std::move(work)), hits_(std::move(hits)) {}

  behavior_type make_behavior() override {
    follow_coordinator();
    make_step([this] { reply(work_->fetch(hits_)); });
    run_slice();
    return {[this](SliceAtom) { on_slice(); }};
  }

 private:
  void finished(std::optional<Error> error) override { error ? fail(std::move(*error)) : quit(); }

  std::vector<Hit> hits_;
};

}  // namespace

void start_fetch(caf::actor_system& system, std::shared_ptr<ShardWork> work, std::vector<Hit> hits) {
  system.spawn<Fetcher>(std::move(work), std::move(hits));
}

}  // namespace troupe
