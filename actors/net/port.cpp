#include "actors/net/port.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>
#include <map>

#include "actors/runtime/event_loops.hpp"

namespace troupe {
namespace {

using PortImplActor = PortActor::extend<
    // From a job: the call of this number has ended.
    caf::reacts_to<std::uint64_t, RemoteReply>,
    // From whoever answers a conversation: pass this on to that link.
    caf::reacts_to<caf::actor_addr, RemoteRemark>>;

class NodePort final : public PortImplActor::base {
 public:
  NodePort(caf::actor_config& config, OfferedActor offered, CallStarter start, Answerer answer)
      : PortImplActor::base(config),
        offered_(std::move(offered)),
        start_(std::move(start)),
        answer_(std::move(answer)) {}

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) {
      links_.erase(down.source);
      for (const auto& [number, call] : running_) {
        if (call.link == down.source) call.job.cancel("the node that asked for it has gone");
      }
    });
    return {
        [this](HelloAtom, std::uint32_t version) -> caf::result<std::uint32_t, caf::strong_actor_ptr> {
          return {protocol_version, version == protocol_version ? offered_.actor : nullptr};
        },
        [this](caf::actor_addr& link, RemoteCall& call) { return begin(link, std::move(call)); },
        [this](CancelAtom, std::uint64_t links_number) {
          for (const auto& [number, call] : running_) {
            if (call.links_number == links_number && call.link == current_sender()->address())
              call.job.cancel("the request that asked for it has gone");
          }
        },
        [this](RemoteRemark& incoming) { hear(link_of(current_sender()), std::move(incoming)); },
        [this](std::uint64_t number, RemoteReply& reply) {
          EventLoops::expect_long_wait();
          running_.extract(number).mapped().promise.deliver(std::move(reply));
        },
        [this](caf::actor_addr& link, RemoteRemark& outgoing) {
          if (const auto found = links_.find(link); found != links_.end()) say(found->second, std::move(outgoing));
        },
    };
  }

  void on_exit() override {
    running_.clear();
    links_.clear();
    offered_ = {};
    start_ = nullptr;
    answer_ = nullptr;
  }

 private:
  using Promise = caf::typed_response_promise<RemoteReply>;

  struct Running {
    Promise promise;
    caf::actor_addr link;
    std::uint64_t links_number;
    JobHandle job;
  };

  /// Another node's link to this port, until it quits or its connection ends.
  struct Link {
    LinkActor actor;
    /// The voices that reach those who answer here.
    std::map<std::uint64_t, Voice> conversations;
  };

  Link& link_of(const caf::strong_actor_ptr& actor) {
    const auto [entry, is_new] = links_.try_emplace(actor->address());
    if (is_new) monitor(entry->second.actor = caf::actor_cast<LinkActor>(actor));
    return entry->second;
  }

  Promise begin(const caf::actor_addr& link, RemoteCall call) {
    const std::uint64_t number = ++last_call_;
    const std::uint64_t links_number = call.number;
    Promise promise = make_response_promise<RemoteReply>();
    const auto done = [number, self = PortImplActor(this)](Result<std::string> result) {
      caf::anon_send(self, number, RemoteReply{std::move(result)});
    };
    running_[number] = {promise, link, links_number, start_(std::move(call), done)};
    // An address is weak, and the proxy behind it ends with its connection.
    if (const auto alive = caf::actor_cast<caf::strong_actor_ptr>(link)) {
      link_of(alive);
    } else {
      running_[number].job.cancel("the node that asked for it has gone");
    }
    return promise;
  }

  void hear(Link& link, RemoteRemark incoming) {
    EventLoops::expect_long_wait();
    const std::uint64_t number = incoming.conversation;
    if (incoming.opens && answer_) {
      link.conversations[number] =
          answer_(Voice([number, self = PortImplActor(this), opener = link.actor.address()](Remark remark) {
            caf::anon_send(self, opener, RemoteRemark{number, std::move(remark)});
          }));
    }
    const auto found = link.conversations.find(number);
    const bool known = found != link.conversations.end();
    const bool last = incoming.remark.last;
    if (!last && (!known || incoming.remark.text.empty()))
      return send(link.actor, RemoteRemark{number, {.last = !known}});
    if (!known) return;
    found->second.say(std::move(incoming.remark));
    if (last) link.conversations.erase(found);
  }

  void say(Link& link, RemoteRemark outgoing) {
    const auto found = link.conversations.find(outgoing.conversation);
    if (found == link.conversations.end()) return;
    if (outgoing.remark.last) {
      found->second.hush();
      link.conversations.erase(found);
    }
    EventLoops::expect_long_wait();
    send(link.actor, std::move(outgoing));
  }

  OfferedActor offered_;
  CallStarter start_;
  Answerer answer_;
  std::map<caf::actor_addr, Link> links_;
  std::map<std::uint64_t, Running> running_;
  std::uint64_t last_call_ = 0;
};

}  // namespace

PortActor spawn_port(caf::actor_system& system, OfferedActor offered, CallStarter start, Answerer answer) {
  return system.spawn<NodePort, caf::hidden>(std::move(offered), std::move(start), std::move(answer));
}

}  // namespace troupe
