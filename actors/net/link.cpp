#include "actors/net/link.hpp"

#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>
#include <map>

namespace troupe {
namespace {

constexpr std::chrono::seconds connect_patience{3};
constexpr std::chrono::milliseconds reconnect_pause{200};

class NodeLink final : public LinkActor::base {
 public:
  NodeLink(caf::actor_config& config, caf::io::middleman_actor middleman, Member member,
           std::function<void(std::shared_ptr<const PeerPort>)> connected)
      : LinkActor::base(config),
        middleman_(std::move(middleman)),
        member_(std::move(member)),
        connected_(std::move(connected)) {}

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) {
      if (port_ && down.source == port_.address()) disconnect();
    });
    connect();
    return {
        [this](RemoteCall& call) { return accept(std::move(call)); },
        [this](WakeAtom) { connect(); },
        [this](CancelAtom) {
          fail_calls();
          quit();
        },
    };
  }

  void on_exit() override {
    port_ = nullptr;
    middleman_ = nullptr;
    connected_ = nullptr;
  }

 private:
  using Promise = caf::typed_response_promise<Result<std::string>>;

  struct Pending {
    Promise promise;
    caf::actor_addr caller;
    /// Until it is sent.
    RemoteCall call;
  };

  /// Calls wait for the first attempt to connect; once a connection has failed, they fail until there is another.
  Promise accept(RemoteCall call) {
    caf::actor_addr caller = current_sender()->address();
    Promise promise = make_response_promise<Result<std::string>>();
    call.incarnation = member_.incarnation;
    pending_[++last_call_] = {promise, std::move(caller), std::move(call)};
    if (port_) {
      forward(last_call_);
    } else if (failed_) {
      fail_calls();
    }
    return promise;
  }

  void forward(std::uint64_t number) {
    Pending& pending = pending_.at(number);
    request(port_, caf::infinite, std::move(pending.caller), std::move(pending.call))
        .then([this, number](RemoteReply& reply) { finish(number, std::move(reply.result)); },
              [this, number](caf::error& /*cause*/) { finish(number, node_not_connected(member_.name)); });
  }

  void finish(std::uint64_t number, Result<std::string> result) {
    if (auto entry = pending_.extract(number)) entry.mapped().promise.deliver(std::move(result));
  }

  void fail_calls() {
    while (!pending_.empty()) finish(pending_.begin()->first, node_not_connected(member_.name));
  }

  void connect() {
    request(middleman_, connect_patience, caf::connect_atom::value, member_.host, member_.port)
        .then(
            [this](caf::node_id& /*node*/, caf::strong_actor_ptr& port, std::set<std::string>& /*interface*/) {
              if (!port) return disconnect();
              port_ = caf::actor_cast<PortActor>(std::move(port));
              monitor(port_);
              connected_(std::make_shared<PeerPort>(PeerPort{port_}));
              for (const auto& [number, pending] : pending_) forward(number);
            },
            [this](caf::error& /*cause*/) { disconnect(); });
  }

  void disconnect() {
    failed_ = true;
    port_ = nullptr;
    connected_(nullptr);
    fail_calls();
    delayed_send(LinkActor(this), reconnect_pause, WakeAtom::value);
  }

  caf::io::middleman_actor middleman_;
  Member member_;
  std::function<void(std::shared_ptr<const PeerPort>)> connected_;
  PortActor port_;
  bool failed_ = false;
  std::map<std::uint64_t, Pending> pending_;
  std::uint64_t last_call_ = 0;
};

}  // namespace

Error node_not_connected(std::string_view node) {
  return {503, "node_not_connected_exception", fmt::format("node [{}] is not connected", node)};
}

LinkActor spawn_link(caf::actor_system& system, caf::io::middleman_actor middleman, Member member,
                     std::function<void(std::shared_ptr<const PeerPort>)> connected) {
  return system.spawn<NodeLink, caf::hidden>(std::move(middleman), std::move(member), std::move(connected));
}

}  // namespace troupe
