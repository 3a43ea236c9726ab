#include "actors/net/port.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>
#include <map>

namespace troupe {
namespace {

using PortImplActor = PortActor::extend<
    // From a job: the call of this number has ended.
    caf::reacts_to<std::uint64_t, RemoteReply>>;

class NodePort final : public PortImplActor::base {
 public:
  NodePort(caf::actor_config& config, OfferedActor offered, CallStarter start)
      : PortImplActor::base(config), offered_(std::move(offered)), start_(std::move(start)) {}

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) {
      for (const auto& [number, call] : running_) {
        if (call.caller == down.source) call.job.cancel("the node or request that asked for it has gone");
      }
    });
    return {
        [this](HelloAtom, std::uint32_t version) -> caf::result<std::uint32_t, caf::strong_actor_ptr> {
          return {protocol_version, version == protocol_version ? offered_.actor : nullptr};
        },
        [this](caf::actor_addr& caller, RemoteCall& call) { return begin(caller, std::move(call)); },
        [this](std::uint64_t number, RemoteReply& reply) {
          auto ended = running_.extract(number);
          demonitor(ended.mapped().caller);
          ended.mapped().promise.deliver(std::move(reply));
        },
    };
  }

  void on_exit() override {
    running_.clear();
    offered_ = {};
    start_ = nullptr;
  }

 private:
  using Promise = caf::typed_response_promise<RemoteReply>;

  struct Running {
    Promise promise;
    caf::actor_addr caller;
    JobHandle job;
  };

  Promise begin(const caf::actor_addr& caller, RemoteCall call) {
    const std::uint64_t number = ++last_call_;
    Promise promise = make_response_promise<RemoteReply>();
    const auto done = [number, self = PortImplActor(this)](Result<std::string> result) {
      caf::anon_send(self, number, RemoteReply{std::move(result)});
    };
    running_[number] = {promise, caller, start_(std::move(call), done)};
    // An address is weak, and the proxy behind it ends with its connection.
    if (const auto alive = caf::actor_cast<caf::strong_actor_ptr>(caller)) {
      monitor(alive);
    } else {
      running_[number].job.cancel("the node that asked for it has gone");
    }
    return promise;
  }

  OfferedActor offered_;
  CallStarter start_;
  std::map<std::uint64_t, Running> running_;
  std::uint64_t last_call_ = 0;
};

}  // namespace

PortActor spawn_port(caf::actor_system& system, OfferedActor offered, CallStarter start) {
  return system.spawn<NodePort, caf::hidden>(std::move(offered), std::move(start));
}

}  // namespace troupe
