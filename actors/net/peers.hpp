#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/placement.hpp"
#include "base/error.hpp"
#include "base/settings.hpp"

namespace caf {
class actor_system_config;
}

namespace troupe {

struct PeerPort;

/// How the jobs of a node call those of the others. Thread-safe.
///
/// A call runs as a job of its own on the other node, so calls overtake each other. It starts once that node's state is
/// at least as new as the caller's was. It is cancelled, where it is `Cancellable`, if the caller ends first.
class Peers {
 public:
  /// Takes a request and returns a reply, both usually msgpack; or throws.
  using Handler = std::function<std::string(std::string_view request)>;

  struct Call {
    std::string node;
    std::string procedure;
    std::string request;
  };

  /// Opens the actor port. The runtime was made with `transport_extension`.
  explicit Peers(Node& node);
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  ~Peers();

  /// This node, as it joins.
  const Member& self() const;
  /// A call to a procedure that is not served gets a 503. A null handler ends the service.
  void serve(const std::string& procedure, Handler handler);

  /// From a job; `node` may be this one. Throws the handler's error, or a 503 `node_not_connected_exception` if the
  /// node is no member, dies, or is silent for 3 seconds. The call may then have run or not.
  std::string call(Call call);
  /// The same, for several at once.
  std::vector<Result<std::string>> call_all(std::vector<Call> calls);

  /// The actor through which another node's shards are searched; null unless it is connected.
  std::shared_ptr<const PeerPort> port_of(const std::string& node) const;
  /// Connects to new members, and fails the calls to those that have left.
  void follow(const Members& members);
  /// Refuses new calls, and blocks until those that run here have ended.
  void stop();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// For `Runtime::Options::extension`: loads CAF's middleman if the settings name an etcd. Throws a 400 if they would
/// open the actor port beyond the loopback without TLS.
std::function<void(caf::actor_system_config&)> transport_extension(const Settings& node_settings);

}  // namespace troupe
