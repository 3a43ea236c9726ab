#include "actors/net/peers.hpp"

#include <caf/actor_system_config.hpp>
#include <caf/io/middleman.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <condition_variable>
#include <mutex>

#include "actors/net/link.hpp"
#include "actors/net/port.hpp"
#include "actors/net/sockets.hpp"
#include "actors/net/tls_middleman.hpp"
#include "actors/runtime/job_actor.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

std::string transport_host(const Settings& settings) { return settings.text("transport.host").value_or("127.0.0.1"); }
bool uses_transport_tls(const Settings& settings) { return settings.find("transport.tls.certificate") != nullptr; }

}  // namespace

struct Peers::State : std::enable_shared_from_this<State> {
  struct Peer {
    std::string incarnation;
    LinkActor link;
    std::shared_ptr<const PeerPort> port;
  };

  explicit State(Node& node) : node(node) {}

  /// From a job.
  std::string run(const RemoteCall& call) {
    if (call.incarnation != self.incarnation) throw node_not_connected(self.name);
    if (node.state()->version < call.version) node.catch_up(call.version);
    Handler handler;
    {
      const std::lock_guard lock(mutex);
      if (const auto found = handlers.find(call.procedure); found != handlers.end()) handler = found->second;
    }
    if (!handler)
      throw Error(503, "node_not_connected_exception",
                  fmt::format("node [{}] does not serve [{}] now", self.name, call.procedure));
    return handler(call.request);
  }

  JobHandle start(RemoteCall call, std::function<void(Result<std::string>)> done) {
    const std::lock_guard lock(mutex);
    if (stopping) {
      done(node_closed("{}", shutting_down));
      return {};
    }
    const auto reply = std::make_shared<std::string>();
    return running[reply.get()] = start_job(
               node.runtime(), [this, reply, call = std::move(call)] { *reply = run(call); },
               [state = shared_from_this(), reply, done = std::move(done)](std::optional<Error> error) {
                 done(error ? Result<std::string>(std::move(*error)) : Result<std::string>(std::move(*reply)));
                 const std::lock_guard ending(state->mutex);
                 state->running.erase(reply.get());
                 state->call_ended.notify_all();
               });
  }

  LinkActor link_to(const std::string& id) {
    const std::lock_guard lock(mutex);
    const auto found = peers.find(id);
    return found == peers.end() ? LinkActor() : found->second.link;
  }

  Node& node;
  Member self;
  caf::io::middleman_actor middleman;
  PortActor port;

  std::mutex mutex;
  std::map<std::string, Handler> handlers;
  std::map<std::string, Peer> peers;
  std::map<const void*, JobHandle> running;
  std::condition_variable call_ended;
  bool stopping = false;
};

Peers::Peers(Node& node) : state_(std::make_shared<State>(node)) {
  const Settings& settings = node.options().settings;
  caf::actor_system& system = node.runtime().system();
  State& state = *state_;
  state.self = {node.id(), node.name(), random_uuid(), transport_host(settings)};
  state.middleman =
      uses_transport_tls(settings) ? spawn_tls_middleman(system, settings) : system.middleman().actor_handle();
  state.port = spawn_port(node, std::bind_front(&State::start, state_));

  const auto wanted = static_cast<std::uint16_t>(settings.integer("transport.port", 0));
  std::string problem;
  caf::scoped_actor(system, true)
      ->request(state.middleman, caf::infinite, caf::publish_atom::value, wanted,
                caf::actor_cast<caf::strong_actor_ptr>(state.port), std::set<std::string>(), state.self.host, true)
      .receive([&](std::uint16_t port) { state.self.port = port; },
               [&](caf::error& cause) { problem = system.render(cause); });
  if (problem.empty()) return;
  stop();
  throw io_error("cannot open the actor port {}:{}: {}", state.self.host, wanted, problem);
}

Peers::~Peers() { stop(); }

const Member& Peers::self() const { return state_->self; }

void Peers::serve(const std::string& procedure, Handler handler) {
  const std::lock_guard lock(state_->mutex);
  state_->handlers[procedure] = std::move(handler);
}

std::string Peers::call(Call call) {
  if (call.node == state_->self.id)
    return state_->run({std::move(call.procedure), std::move(call.request), 0, state_->self.incarnation});
  const LinkActor link = state_->link_to(call.node);
  if (!link) throw node_not_connected(call.node);
  return ask<std::string>(
      link, RemoteCall{std::move(call.procedure), std::move(call.request), state_->node.state()->version});
}

std::vector<Result<std::string>> Peers::call_all(std::vector<Call> calls) {
  std::vector<Result<std::string>> results(calls.size());
  std::vector<std::function<void()>> bodies;
  bodies.reserve(calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i) {
    bodies.emplace_back([this, &one = calls[i], &result = results[i]] {
      try {
        result = call(std::move(one));
      } catch (const Error& error) {
        result = error;
      }
    });
  }
  this_job::in_parallel(std::move(bodies));
  return results;
}

std::shared_ptr<const PeerPort> Peers::port_of(const std::string& node) const {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->peers.find(node);
  return found == state_->peers.end() ? nullptr : found->second.port;
}

void Peers::follow(const Members& members) {
  const std::lock_guard lock(state_->mutex);
  std::erase_if(state_->peers, [&](const auto& peer) {
    const auto member = members.find(peer.first);
    if (member != members.end() && member->second.incarnation == peer.second.incarnation) return false;
    caf::anon_send(peer.second.link, CancelAtom::value);
    return true;
  });
  for (const auto& [id, member] : members) {
    if (state_->stopping || id == state_->self.id || state_->peers.contains(id)) continue;
    const auto connected = [state = state_, member = member](std::shared_ptr<const PeerPort> port) {
      const std::lock_guard telling(state->mutex);
      const auto peer = state->peers.find(member.id);
      if (peer != state->peers.end() && peer->second.incarnation == member.incarnation)
        peer->second.port = std::move(port);
    };
    state_->peers[id] = {member.incarnation,
                         spawn_link(state_->node.runtime().system(), state_->middleman, member, connected)};
  }
}

void Peers::stop() {
  {
    const std::lock_guard lock(state_->mutex);
    if (std::exchange(state_->stopping, true)) return;
    for (const auto& [key, job] : state_->running) job.cancel("the node is shutting down");
  }
  follow({});
  std::unique_lock lock(state_->mutex);
  state_->call_ended.wait(lock, [this] { return state_->running.empty(); });
  state_->handlers.clear();
  if (uses_transport_tls(state_->node.options().settings))
    caf::anon_send_exit(state_->middleman, caf::exit_reason::kill);
  state_->middleman = nullptr;
  const PortActor port = std::exchange(state_->port, PortActor());
  lock.unlock();
  // The port reads the node's state for as long as it runs.
  const caf::scoped_actor waiting(state_->node.runtime().system(), true);
  caf::anon_send_exit(port, caf::exit_reason::user_shutdown);
  waiting->wait_for(port);
}

std::function<void(caf::actor_system_config&)> transport_extension(const Settings& node_settings) {
  if (node_settings.find("cluster.etcd") == nullptr) return {};
  const std::string host = transport_host(node_settings);
  if (host == "0.0.0.0" || host == "::")
    throw illegal_argument("[transport.host] must be the address by which other nodes reach this one");
  if (uses_transport_tls(node_settings) || !is_loopback_host(host)) {
    // Whoever connects to the actor port may do anything.
    for (const char* name : {"transport.tls.certificate", "transport.tls.key", "transport.tls.ca"}) {
      if (node_settings.text(name).value_or("").empty()) {
        throw illegal_argument(
            "the actor port on [{}] needs mutual TLS, and [{}] is not set; `troupe certs` makes the files", host, name);
      }
    }
    if (node_settings.find("cluster.etcd")->dump().find("http://") != std::string::npos && !is_loopback_host(host)) {
      throw illegal_argument("with the actor port on [{}], every URL of etcd must be https", host);
    }
  }
  return [](caf::actor_system_config& config) {
    config.load<caf::io::middleman>();
    config.set("middleman.heartbeat-interval", caf::timespan(std::chrono::milliseconds(500)));
    config.set("middleman.connection-timeout", caf::timespan(std::chrono::seconds(3)));
    config.set("middleman.workers", 0);
    config.add_message_type<RemoteCall>("RemoteCall").add_message_type<RemoteReply>("RemoteReply");
    config.add_message_type<CoordinatorActor>("CoordinatorActor").add_message_type<OpenContext>("OpenContext");
    config.add_message_type<StartQuery>("StartQuery").add_message_type<QueryStarted>("QueryStarted");
    config.add_message_type<Proceed>("Proceed").add_message_type<QueryProgress>("QueryProgress");
    config.add_message_type<Limits>("Limits").add_message_type<AggregationQuestion>("AggregationQuestion");
    config.add_message_type<FetchHits>("FetchHits").add_message_type<ShardReply>("ShardReply");
  };
}

}  // namespace troupe
