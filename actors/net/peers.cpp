#include "actors/net/peers.hpp"

#include <algorithm>
#include <utility>

#include "actors/net/transport.hpp"
#include "actors/net/transport_settings.hpp"
#include "actors/runtime/folder_identity.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/runtime/request_scope.hpp"
#include "index/metadata/names.hpp"

namespace troupe {

Peers::Peers(Runtime& runtime, const LocalNode& node)
    : settings_(node.settings),
      self_{.id = node.id, .name = node.name, .host = "127.0.0.1"},
      running_(runtime),
      transport_(std::make_shared<Transport>(runtime.system(), node.id)) {
  if (admits_other_nodes(settings_)) self_.folder = folder_identity(node.data_path);
  for (const auto& [name, value] : settings_.below("node.attr.").values) self_.attributes[name] = value.as_string();
}

Peers::~Peers() = default;

void Peers::open(SharedState& state) {
  state_ = &state;
  if (!admits_other_nodes(settings_)) return;
  self_.incarnation = random_uuid();
  self_.host = transport_host(settings_);
  self_.port = transport_->open(settings_, offered_ ? *offered_ : OfferedActor(), std::bind_front(&Peers::start, this),
                                answer_, [&state] { state.connection_changed(); });
}

void Peers::add(std::string_view procedure, Handler handler) {
  if (state_ != nullptr || !handlers_.emplace(procedure, std::move(handler)).second)
    throw illegal_state("[{}] is served twice, or too late", procedure);
}

const Peers::Handler& Peers::handler_of(std::string_view procedure) const {
  const auto found = handlers_.find(procedure);
  if (found == handlers_.end()) throw illegal_state("node [{}] does not serve [{}]", self_.name, procedure);
  return found->second;
}

std::string Peers::send(const std::string& node, std::string_view procedure, std::string request,
                        std::chrono::nanoseconds deadline, std::chrono::nanoseconds longer) const {
  constexpr std::chrono::years longest_wait{1};
  const LinkActor link = transport_->link_to(node);
  if (!link) throw node_not_connected("node [{}] is not connected", node);
  RemoteCall call{std::string(procedure), std::move(request), state_->version(), {}, protocol_version};
  call.charged = Spending::account() != nullptr;
  call.refusable = Spending::is_refusable();
  if (const CallerPtr& caller = this_job::caller()) call.caller = *caller;
  return ask<std::string>(
      link, OutgoingCall{std::move(call), deadline + std::clamp<std::chrono::nanoseconds>(longer, {}, longest_wait)});
}

std::vector<std::optional<Error>> Peers::try_in_parallel(std::size_t count,
                                                         const std::function<void(std::size_t)>& attempt) {
  std::vector<std::optional<Error>> errors(count);
  this_job::in_parallel(count, count, [&](std::size_t i) {
    try {
      attempt(i);
    } catch (const Error& error) {
      errors[i] = error;
    }
  });
  return errors;
}

JobHandle Peers::start(RemoteCall call, const std::function<void(Result<std::string>)>& done) {
  const auto reply = std::make_shared<std::string>();
  const std::optional<JobHandle> job =
      running_.start([this, reply, call = std::move(call)] { *reply = answer(call); },
                     [reply, done](std::optional<Error> error) {
                       done(error ? Result<std::string>(std::move(*error)) : Result<std::string>(std::move(*reply)));
                     });
  if (!job) done(node_closed("{}", shutting_down));
  return job.value_or(JobHandle());
}

std::string Peers::answer(const RemoteCall& call) {
  if (call.protocol != protocol_version) {
    throw node_not_connected(
        "node [{}] speaks version {} of the protocol between nodes, and refuses a call in version {}", self_.name,
        protocol_version, call.protocol);
  }
  if (call.incarnation != self_.incarnation) throw node_not_connected("node [{}] is not connected", self_.name);
  state_->catch_up_to(call.version);
  const RequestScope as_the_caller(call.charged ? this_job::open_account() : nullptr, call.refusable);
  if (call.caller) this_job::act_for(std::make_shared<const Caller>(*call.caller));
  return handler_of(call.procedure).packed(call.request);
}

Voice Peers::converse(const std::string& node, Voice opener, std::chrono::nanoseconds patience) const {
  return transport_->converse(node, std::move(opener), patience);
}

std::shared_ptr<const OfferedActor> Peers::actor_of(const std::string& node) const {
  return transport_->actor_of(node);
}

void Peers::follow(const Members& members) {
  Members others = members;
  others.erase(self_.id);
  transport_->follow(others);
}

void Peers::stop() {
  running_.close();
  transport_->drop_links();
  running_.stop();
  transport_->close();
}

}  // namespace troupe
