// How simulated nodes call each other.

#include <utility>

#include "tests/simulation/node.hpp"

namespace troupe::simulation {

bool Node::is_heard_by(const Machine& other) const {
  const auto muted = machine_.muted_until.find(&other);
  return muted == machine_.muted_until.end() || muted->second <= world_.time.now();
}

void Node::send(const std::string& member, std::function<void(Node&, const Step&)> serve, Reply<Done> reply) {
  Machine* target = world_.machine_of(member);
  const auto listed = state_->members.find(member);
  if (target == nullptr || !target->node || listed == state_->members.end() || listed->second != target->node->self_) {
    return later(world_.time.between(100us, 5ms), [reply = std::move(reply)] { reply(node_not_connected("no link")); });
  }
  Node& callee = *target->node;
  const auto call = calls_.emplace_back(
      std::make_shared<Call>(Call{target, callee.process_, world_.time.now() + 60s, std::move(reply)}));
  // A connection on which something is lost or very late breaks, and the late message may arrive all the same.
  const auto travel = [&world = world_, call](const Node& from, const Machine& to) {
    const std::optional<Time> delay = from.is_heard_by(to) ? world.transit() : std::nullopt;
    if (delay.value_or(3s) >= 3s) call->deadline = std::min(call->deadline, world.time.now() + 3s);
    return delay;
  };
  const Step answer = [&callee, &machine = machine_, caller = process_, call, travel] {
    const std::optional<Time> delay = travel(callee, machine);
    if (!delay) return;
    callee.world_.time.in(caller, *delay, [call] {
      if (call->reply) std::exchange(call->reply, nullptr)(Done());
    });
  };
  const std::optional<Time> delay = travel(*this, *target);
  if (!delay) return;
  callee.later(*delay, [&callee, call, answer, serve = std::move(serve), version = state_->version] {
    if (callee.state_ && callee.state_->version >= version) return serve(callee, answer);
    callee.read_store([&callee, call, answer, serve](const Result<Done>& read) {
      read.ok() && callee.state_ ? serve(callee, answer) : void(call->deadline = {});
    });
  });
}

void Node::fail_silent_calls() {
  const Time now = world_.time.now();
  calls_.remove_if([&](const std::shared_ptr<Call>& call) {
    if (!call->reply) return true;
    if (call->process->frozen_until > now + 3s) call->deadline = std::min(call->deadline, now + 3s);
    if (call->process->alive && now < call->deadline && state_->members.contains(call->machine->id)) return false;
    later({}, [reply = std::exchange(call->reply, nullptr)] { reply(call_timed_out("no answer")); });
    return true;
  });
}

}  // namespace troupe::simulation
