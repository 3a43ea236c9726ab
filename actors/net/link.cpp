#include "actors/net/link.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>
#include <map>
#include <utility>

#include "actors/runtime/event_loops.hpp"

namespace troupe {
namespace {

constexpr std::chrono::seconds connect_patience{3};
/// The two ends of a pair pause for different times, so that dials which have crossed do not cross again.
constexpr std::chrono::milliseconds lower_id_pause{100};
constexpr std::chrono::milliseconds higher_id_pause{250};
constexpr std::chrono::milliseconds deadline_precision{250};

/// A handshake that breaks off says nothing against the member. When two nodes dial each other at once, each may close
/// as redundant the connection that the other has kept; and CAF's heartbeat closes any that has received nothing yet.
/// So the calls on a new link wait through such attempts, for `connect_patience` in all. After that, or once a
/// connection has been refused or lost, calls fail until there is another. A conversation lasts no longer
/// than its connection.
class NodeLink final : public LinkActor::base {
 public:
  NodeLink(caf::actor_config& config, caf::io::middleman_actor middleman, const std::string& own_id, Member member,
           std::function<void(std::shared_ptr<const OfferedActor>)> connected)
      : LinkActor::base(config),
        middleman_(std::move(middleman)),
        member_(std::move(member)),
        connected_(std::move(connected)),
        redial_pause_(own_id < member_.id ? lower_id_pause : higher_id_pause) {}

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) {
      if (!port_ || down.source != port_.address()) return cancel_call_of(down.source);
      greeted_ ? disconnect() : redial();
    });
    connect();
    return {
        [this](OutgoingCall& outgoing) { return accept(std::move(outgoing)); },
        [this](OutgoingRemark& outgoing) { say(std::move(outgoing)); },
        [this](RemoteRemark& incoming) { hear(std::move(incoming)); },
        [this](AlarmAtom) {
          alarm_set_ = false;
          expire_calls();
          expire_conversations();
          if (!pending_.empty() || !conversations_.empty()) set_alarm();
        },
        [this](WakeAtom) { connect(); },
        [this](CancelAtom) {
          fail_calls();
          quit();
        },
    };
  }

  void on_exit() override {
    conversations_.clear();
    port_ = nullptr;
    middleman_ = nullptr;
    connected_ = nullptr;
  }

 private:
  using Promise = caf::typed_response_promise<Result<std::string>>;

  struct Pending {
    Promise promise;
    caf::actor_addr caller;
    caf::actor_clock::time_point deadline;
    /// Its request goes when it is sent.
    RemoteCall call;
  };

  struct Conversation {
    Voice opener;
    std::chrono::nanoseconds patience;
    caf::actor_clock::time_point last_heard;
    /// When it was asked for a sign of life, unless it has been heard since.
    std::optional<caf::actor_clock::time_point> probed;
  };

  Promise accept(OutgoingCall outgoing) {
    caf::actor_addr caller = current_sender()->address();
    monitor(caller);
    Promise promise = make_response_promise<Result<std::string>>();
    outgoing.call.incarnation = member_.incarnation;
    outgoing.call.number = ++last_call_;
    pending_[last_call_] = {promise, std::move(caller), clock().now() + outgoing.patience, std::move(outgoing.call)};
    set_alarm();
    if (greeted_) {
      forward(last_call_);
    } else if (clock().now() >= calls_wait_until_) {
      fail_calls();
    }
    return promise;
  }

  void forward(std::uint64_t number) {
    Pending& pending = pending_.at(number);
    EventLoops::expect_long_wait();
    request(port_, caf::infinite, address(), std::exchange(pending.call, {.procedure = pending.call.procedure}))
        .then([this, number](RemoteReply& reply) { finish(number, std::move(reply.result)); },
              [this, number](caf::error& /*cause*/) { finish(number, failure_); });
  }

  void finish(std::uint64_t number, Result<std::string> result) {
    auto entry = pending_.extract(number);
    if (!entry) return;
    demonitor(entry.mapped().caller);
    entry.mapped().promise.deliver(std::move(result));
  }

  void cancel_call(std::uint64_t number, Error error) {
    if (greeted_) send(port_, CancelAtom::value, number);
    finish(number, std::move(error));
  }

  /// A job makes one call at a time.
  void cancel_call_of(const caf::actor_addr& caller) {
    const auto found = std::ranges::find_if(pending_, [&](const auto& call) { return call.second.caller == caller; });
    if (found != pending_.end()) cancel_call(found->first, failure_);
  }

  void say(OutgoingRemark outgoing) {
    const bool opens = outgoing.opener != nullptr;
    if (!greeted_ || (opens && outgoing.remark.last)) return;
    if (opens) {
      conversations_[outgoing.conversation] = {std::move(*outgoing.opener), outgoing.patience, clock().now()};
      set_alarm();
    }
    const auto found = conversations_.find(outgoing.conversation);
    if (found == conversations_.end()) return;
    if (outgoing.remark.last) {
      found->second.opener.hush();
      conversations_.erase(found);
    }
    EventLoops::expect_long_wait();
    send(port_, RemoteRemark{outgoing.conversation, std::move(outgoing.remark), opens});
  }

  void hear(RemoteRemark incoming) {
    const auto found = conversations_.find(incoming.conversation);
    if (found == conversations_.end()) return;
    Conversation& conversation = found->second;
    conversation.last_heard = clock().now();
    conversation.probed.reset();
    const bool last = incoming.remark.last;
    if (last || !incoming.remark.text.empty()) conversation.opener.say(std::move(incoming.remark));
    if (last) conversations_.erase(found);
  }

  /// Work may take as long as it likes, but its node must show that it still has it.
  void expire_conversations() {
    const auto now = clock().now();
    for (auto next = conversations_.begin(); next != conversations_.end();) {
      const auto entry = next++;
      Conversation& conversation = entry->second;
      if (!conversation.probed && now - conversation.last_heard >= conversation.patience / 4) {
        conversation.probed = now;
        send(port_, RemoteRemark{entry->first});
      } else if (conversation.probed && now - *conversation.probed >= conversation.patience * 3 / 4) {
        send(port_, RemoteRemark{entry->first, {.last = true}});
        conversations_.erase(entry);
      }
    }
  }

  void fail_calls() {
    while (!pending_.empty()) finish(pending_.begin()->first, failure_);
  }

  void give_up_calls() {
    calls_wait_until_ = caf::actor_clock::time_point::min();
    fail_calls();
  }

  /// One alarm serves all calls: a timeout of CAF's for each would stay allocated long after its reply.
  void set_alarm() {
    if (!std::exchange(alarm_set_, true)) delayed_send(LinkActor(this), deadline_precision, AlarmAtom::value);
  }

  void expire_calls() {
    const auto now = clock().now();
    if (!greeted_ && now >= calls_wait_until_) fail_calls();
    for (auto next = pending_.begin(); next != pending_.end();) {
      const auto& [number, pending] = *next++;
      if (pending.deadline > now) continue;
      cancel_call(number,
                  call_timed_out("node [{}] has not answered [{}] in time", member_.name, pending.call.procedure));
    }
  }

  void connect() {
    request(middleman_, connect_patience, caf::connect_atom::value, member_.host, member_.port)
        .then(
            [this](caf::node_id& /*node*/, caf::strong_actor_ptr& port, std::set<std::string>& /*interface*/) {
              port ? greet(caf::actor_cast<PortActor>(std::move(port))) : disconnect();
            },
            [this](caf::error& cause) { cause == caf::sec::cannot_connect_to_node ? disconnect() : redial(); });
  }

  /// CAF never answers a request whose connection has closed, so the port is monitored first.
  void greet(PortActor port) {
    monitor(port_ = std::move(port));
    request(port_, connect_patience, HelloAtom::value, protocol_version)
        .then(
            [this, attempt = attempt_](std::uint32_t version, caf::strong_actor_ptr& offered) {
              if (attempt != attempt_) return;
              if (version != protocol_version) return refuse(version);
              greeted_ = true;
              connected_(std::make_shared<OfferedActor>(OfferedActor{std::move(offered)}));
              for (const auto& [number, pending] : pending_) forward(number);
            },
            [this, attempt = attempt_](caf::error& cause) {
              if (attempt != attempt_) return;
              cause == caf::sec::unexpected_message ? refuse(first_protocol_version) : redial();
            });
  }

  /// For good: a process does not change its version, and its successor gets a link of its own.
  void refuse(std::uint32_t version) {
    port_ = nullptr;
    failure_ = other_protocol(member_.name, version);
    spdlog::error("{}", Json(failure_.reason).dump());
    give_up_calls();
  }

  void disconnect() {
    greeted_ = false;
    connected_(nullptr);
    conversations_.clear();
    give_up_calls();
    redial();
  }

  void redial() {
    ++attempt_;
    port_ = nullptr;
    delayed_send(LinkActor(this), redial_pause_, WakeAtom::value);
  }

  caf::io::middleman_actor middleman_;
  Member member_;
  std::function<void(std::shared_ptr<const OfferedActor>)> connected_;
  std::chrono::milliseconds redial_pause_;
  /// Tells the late answer to an abandoned greeting from that to the present one.
  std::uint64_t attempt_ = 0;
  PortActor port_;
  bool greeted_ = false;
  caf::actor_clock::time_point calls_wait_until_ = clock().now() + connect_patience;
  Error failure_ = node_not_connected("node [{}] is not connected", member_.name);
  bool alarm_set_ = false;
  std::map<std::uint64_t, Pending> pending_;
  std::uint64_t last_call_ = 0;
  std::map<std::uint64_t, Conversation> conversations_;
};

}  // namespace

LinkActor spawn_link(caf::actor_system& system, caf::io::middleman_actor middleman, const std::string& own_id,
                     Member member, std::function<void(std::shared_ptr<const OfferedActor>)> connected) {
  return system.spawn<NodeLink, caf::hidden>(std::move(middleman), own_id, std::move(member), std::move(connected));
}

}  // namespace troupe
