#include <absl/cleanup/cleanup.h>
#include <gmock/gmock.h>

#include <caf/event_based_actor.hpp>
#include <caf/io/middleman.hpp>
#include <caf/scoped_actor.hpp>
#include <thread>

#include "actors/net/messages.hpp"
#include "actors/net/peers.hpp"
#include "actors/net/transport_settings.hpp"
#include "actors/runtime/signal.hpp"
#include "actors/runtime/stop_actor.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/slow_relay.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

struct Greeting {
  std::string name;
  std::chrono::milliseconds delay{};
  TROUPE_FIELDS(name, delay)
};

constexpr Procedure<Greeting, std::string> greet{"test/greet", 1min};
constexpr Procedure<Done, Done> hang{"test/hang", 10ms};

struct PeerNode final : SharedState {
  explicit PeerNode(const std::string& id) : self{id, "node-" + id, "", settings} {
    peers.serve(greet, [this](const Greeting& greeting) {
      if (greeting.name.empty()) throw illegal_argument("who?").with("node", self.id);
      this_job::sleep_for(greeting.delay);
      return fmt::format("{} greets {} for {} at version {}", self.id, greeting.name,
                         this_job::caller() ? this_job::caller()->user : "nobody", version());
    });
    peers.serve(hang, [this](Done done) {
      const this_job::Cancellable with_its_caller;
      const absl::Cleanup end = [&] { hang_ended.notify(); };
      hang_began.notify();
      released.wait_past(0);
      return done;
    });
    peers.answer_with([this](Voice opener) {
      return Voice([this, opener = std::make_shared<Voice>(std::move(opener))](const Remark& remark) {
        if (remark.last) return conversation_ended.notify();
        if (remark.text != "wait") opener->say({self.id + " echoes " + remark.text, remark.text == "bye"});
      });
    });
    peers.open(*this);
  }

  ~PeerNode() { peers.stop(); }

  std::uint64_t version() const override { return state_version; }
  void catch_up_to(std::uint64_t wanted) override { state_version = std::max(version(), wanted); }
  void connection_changed() override { connections.notify(); }

  /// The reply, or the error.
  std::string ask(const std::string& node, const Greeting& greeting) {
    std::string reply;
    const std::string error =
        test::error_of([&] { run_job(runtime, [&] { reply = peers.call(greet, node, greeting); }); });
    return reply.empty() ? error : reply;
  }

  Settings settings{{{"cluster.etcd", "unused"}}};
  Runtime runtime{{.loops = 1, .extension = transport_extension(settings, {})}};
  LocalNode self;
  Peers peers{runtime, self};
  std::atomic<std::uint64_t> state_version = 0;
  Signal released;
  Signal connections;
  Signal hang_began;
  Signal hang_ended;
  Signal conversation_ended;
};

/// Opens a conversation once the node is connected, and keeps what it hears.
struct Talk {
  Talk(PeerNode& from, const std::string& to, std::chrono::nanoseconds patience = 1min) : node(from) {
    run_job(from.runtime, [&] { from.connections.wait_until([&] { return to == "gone" || from.peers.reaches(to); }); });
    Voice listener([state = state](const Remark& remark) {
      state->heard += remark.text + (remark.last ? "." : ", ");
      if (remark.last) state->ended.notify();
    });
    voice = from.peers.converse(to, std::move(listener), patience);
  }

  std::string await_end() const {
    run_job(node.runtime, [&] { state->ended.wait_past(0); });
    return state->heard;
  }

  struct State {
    std::string heard;
    Signal ended;
  };

  PeerNode& node;
  std::shared_ptr<State> state = std::make_shared<State>();
  Voice voice;
};

class TwoPeers : public testing::Test {
 protected:
  TwoPeers() { a.peers.follow({{"a", a.peers.self()}, {"b", b.peers.self()}}); }

  PeerNode a{"a"};
  PeerNode b{"b"};
};

TEST_F(TwoPeers, ACallIsTheSameOnThisNodeAndOnAnother) {
  a.state_version = 7;
  run_job(a.runtime, [&] {
    this_job::act_for(std::make_shared<Caller>(Caller{"민지"}));
    const auto replies = a.peers.call_each(greet, {"b", "a", "gone"}, {"you"});
    EXPECT_EQ(replies.at(0).result.value, "b greets you for 민지 at version 7");
    EXPECT_EQ(replies.at(1).result.value, "a greets you for 민지 at version 7");
    EXPECT_EQ(replies.at(2).node, "gone");
    EXPECT_TRUE(is_reply_lost(replies.at(2).result.error.value()));
    for (const auto& [node, reply] : a.peers.call_each(greet, {"a", "b"}, {}))
      EXPECT_EQ(reply.error.value().details, Json::object({{"node", node}}));
  });
}

TEST_F(TwoPeers, ACallFailsAtItsDeadlineAndTheLinkServesOn) {
  EXPECT_EQ(test::error_of([&] { run_job(a.runtime, [&] { a.peers.call(hang, "b", {}); }); }),
            "503 receive_timeout_transport_exception: node [node-b] has not answered [test/hang] in time");
  const auto release_late = [&] {
    a.peers.call(greet, "b", {"you", 600ms});
    b.released.notify();
  };
  EXPECT_EQ(test::error_of([&] {
              run_job(a.runtime, [&] { all_at_once({release_late, [&] { a.peers.call(hang, "b", {}, 1min); }}); });
            }),
            "no error");
}

TEST_F(TwoPeers, ACallIsCancelledWithItsCaller) {
  const JobHandle caller = start_job(a.runtime,
                                     [&] {
                                       const this_job::Cancellable cancellable;
                                       a.peers.call(hang, "b", {}, 1h);
                                     },
                                     {});
  run_job(b.runtime, [&] { b.hang_began.wait_past(0); });
  caller.cancel("gone");
  run_job(b.runtime, [&] { EXPECT_TRUE(b.hang_ended.wait_past(0, this_job::deadline_after(1min))); });
}

TEST_F(TwoPeers, RemarksComeInOrderUntilTheLast) {
  Talk talk(a, "b");
  for (const char* text : {"one", "two", "bye", "three"}) talk.voice.say({text});
  EXPECT_EQ(talk.await_end(), "b echoes one, b echoes two, b echoes bye.");
  EXPECT_EQ(Talk(a, "gone").await_end(), ".");
}

TEST_F(TwoPeers, BothEndsOfAConversationHearThatItIsOver) {
  const auto await_answerers = [&](std::uint64_t count) {
    run_job(b.runtime, [&] { EXPECT_TRUE(b.conversation_ended.wait_past(count - 1, this_job::deadline_after(1min))); });
  };
  Talk(a, "b").voice.say({"wait"});
  await_answerers(1);

  Talk talk(a, "b");
  talk.voice.say({"wait"});
  a.peers.follow({});
  EXPECT_EQ(talk.await_end(), ".");
  await_answerers(2);
}

TEST_F(TwoPeers, AConversationMayBeQuietForLongerThanItsPatience) {
  Talk talk(a, "b", 4s);
  talk.voice.say({"wait"});
  a.ask("b", {"you", 4600ms});
  talk.voice.say({"bye"});
  EXPECT_EQ(talk.await_end(), "b echoes bye.");
}

TEST_F(TwoPeers, ACallMeantForAnEarlierProcessIsRefused) {
  Member earlier = b.peers.self();
  earlier.incarnation = "earlier";
  a.peers.follow({{"b", earlier}});
  EXPECT_THAT(a.ask("b", {"you"}), HasSubstr("node_not_connected_exception"));
}

TEST_F(TwoPeers, AProcedureIsServedOnceAndBeforeThePortOpens) {
  EXPECT_THAT(test::error_of([&] { a.peers.serve(hang, [](Done done) { return done; }); }),
              HasSubstr("served twice, or too late"));
}

/// The node, as one sees it who has to go through the relay.
Members behind(const test::SlowRelay& relay, const PeerNode& node) {
  Member member = node.peers.self();
  member.port = relay.port();
  return {{member.id, member}};
}

TEST(Peers, TwoThatDialEachOtherAtOnceLoseNoCall) {
  PeerNode a("a");
  PeerNode b("b");
  const test::SlowRelay to_a(a.peers.self().port, 30ms, 30ms);
  const test::SlowRelay to_b(b.peers.self().port, 30ms, 30ms);
  a.peers.follow(behind(to_b, b));
  b.peers.follow(behind(to_a, a));
  const std::jthread other([&] { EXPECT_THAT(b.ask("a", {"you"}), HasSubstr("a greets you")); });
  EXPECT_THAT(a.ask("b", {"you"}), HasSubstr("b greets you"));
}

TEST(Peers, AHandshakeThatOutlastsAHeartbeatLosesNoCall) {
  PeerNode a("a");
  const PeerNode b("b");
  const test::SlowRelay to_b(b.peers.self().port, 1min, 0ms);
  a.peers.follow(behind(to_b, b));
  EXPECT_THAT(a.ask("b", {"you"}), HasSubstr("b greets you"));
}

TEST(Peers, ACallToANodeThatNeverShakesHandsFailsBeforeItsDeadline) {
  PeerNode a("a");
  const PeerNode b("b");
  const test::SlowRelay to_b(b.peers.self().port, 1h, 1h);
  a.peers.follow(behind(to_b, b));
  EXPECT_EQ(a.ask("b", {"you"}), "503 node_not_connected_exception: node [node-b] is not connected");
}

/// The port of a node of another release. Without a version it knows no greeting.
class ForeignPort final : public caf::event_based_actor {
 public:
  ForeignPort(caf::actor_config& config, std::uint32_t version) : event_based_actor(config), version_(version) {}

  caf::behavior make_behavior() override {
    if (version_ == first_protocol_version) return {[](CancelAtom) {}};
    return {[this](HelloAtom, std::uint32_t) { return caf::make_message(version_, caf::strong_actor_ptr()); },
            [](RemoteRemark& /*ignored*/) {}};
  }

 private:
  std::uint32_t version_;
};

TEST_F(TwoPeers, APeerOfAnotherProtocolIsRefusedByName) {
  for (const std::uint32_t version : {first_protocol_version, protocol_version + 1}) {
    const caf::actor port = b.runtime.system().spawn<ForeignPort>(version);
    PeerNode caller("c");
    caller.peers.follow(
        {{"x", {"x", "stranger", "1", "127.0.0.1", *b.runtime.system().middleman().publish(port, 0, "127.0.0.1")}}});
    EXPECT_THAT(caller.ask("x", {"you"}),
                HasSubstr(fmt::format("node [stranger] speaks version {} of the protocol", version)));
    EXPECT_FALSE(caller.peers.reaches("x"));
    stop_actor(port);
  }
}

TEST_F(TwoPeers, AConversationEndsIfItsNodeGivesNoSignOfLife) {
  const caf::actor port = b.runtime.system().spawn<ForeignPort>(protocol_version);
  a.peers.follow(
      {{"x", {"x", "mute", "1", "127.0.0.1", *b.runtime.system().middleman().publish(port, 0, "127.0.0.1")}}});
  Talk talk(a, "x", 10ms);
  talk.voice.say({"anybody there?"});
  EXPECT_EQ(talk.await_end(), ".");
  stop_actor(port);
}

TEST_F(TwoPeers, ACallOfAnotherProtocolIsRefusedWithoutAGreeting) {
  const Member& callee = b.peers.self();
  caf::scoped_actor self(a.runtime.system());
  const auto connected = a.runtime.system().middleman().remote_actor(callee.host, callee.port);
  ASSERT_TRUE(connected);
  std::string reason;
  self->request(*connected, caf::infinite, self->address(),
                RemoteCall{std::string(greet.name), pack(Greeting{"you"}), 0, callee.incarnation})
      .receive([&](RemoteReply& reply) { reason = reply.result.error.value().reason; },
               [&](caf::error& error) { reason = to_string(error); });
  EXPECT_THAT(reason, HasSubstr("refuses a call in version 1"));
}

}  // namespace

}  // namespace troupe
