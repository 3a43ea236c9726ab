#include "actors/net/port.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>
#include <map>

#include "actors/shards/protocols.hpp"
#include "actors/shards/readers/reader_source.hpp"

namespace troupe {
namespace {

using PortImplActor = PortActor::extend<
    // From a job: the call of this number has ended.
    caf::reacts_to<std::uint64_t, RemoteReply>>;

class NodePort final : public PortImplActor::base {
 public:
  NodePort(caf::actor_config& config, Node& node, CallStarter start)
      : PortImplActor::base(config), node_(node), start_(std::move(start)) {}

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) {
      for (const auto& [number, call] : running_) {
        if (call.caller == down.source) call.job.cancel("the node or request that asked for it has gone");
      }
    });
    return {
        [this](CoordinatorActor& coordinator, StartQuery& start) {
          if (const ReaderActor reader = serving_copy(start.address))
            return send(reader, std::move(coordinator), std::move(start));
          start_query(system(), not_serving(start.address), coordinator, start);
        },
        [this](caf::actor_addr& owner, OpenContext& open) -> caf::result<caf::strong_actor_ptr> {
          const ReaderActor reader = serving_copy(open.address);
          if (!reader) return caf::sec::request_receiver_down;
          return delegate(reader, std::move(owner), std::move(open));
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
    start_ = nullptr;
  }

 private:
  using Promise = caf::typed_response_promise<RemoteReply>;

  struct Running {
    Promise promise;
    caf::actor_addr caller;
    JobHandle job;
  };

  /// Null unless this node has a copy that is in sync.
  ReaderActor serving_copy(const ShardAddress& address) const {
    const ClusterStatePtr state = node_.state();
    const auto found = state->indices.find(address.index);
    if (found == state->indices.end()) return {};
    const IndexEntry& index = found->second;
    if (index.metadata->uuid != address.uuid || !index.shards || address.shard >= index.metadata->shard_count)
      return {};
    const ShardCopy* copy = (*index.placement)[address.shard].copy_on(node_.id());
    if (copy == nullptr || copy->state != ShardCopy::State::in_sync) return {};
    return index.shards->actors[address.shard];
  }

  Error not_serving(const ShardAddress& address) const {
    return {
        503, "no_shard_available_action_exception",
        fmt::format("node [{}] has no copy of [{}][{}] that is in sync", node_.name(), address.index, address.shard)};
  }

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

  Node& node_;
  CallStarter start_;
  std::map<std::uint64_t, Running> running_;
  std::uint64_t last_call_ = 0;
};

}  // namespace

PortActor spawn_port(Node& node, CallStarter start) {
  return node.runtime().system().spawn<NodePort, caf::hidden>(std::ref(node), std::move(start));
}

}  // namespace troupe
