#include "actors/net/transport_settings.hpp"

#include <caf/actor_system_config.hpp>
#include <caf/io/middleman.hpp>

#include "actors/net/messages.hpp"
#include "actors/net/sockets.hpp"

namespace troupe {

bool admits_other_nodes(const Settings& node_settings) { return node_settings.find("cluster.etcd") != nullptr; }

std::string transport_host(const Settings& node_settings) {
  return node_settings.text("transport.host").value_or("127.0.0.1");
}

bool uses_transport_tls(const Settings& node_settings) {
  return node_settings.find("transport.tls.certificate") != nullptr;
}

RuntimeExtension transport_extension(const Settings& node_settings, const RuntimeExtension& add_messages) {
  if (!admits_other_nodes(node_settings)) return {};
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
  return [add_messages](caf::actor_system_config& config) {
    config.load<caf::io::middleman>();
    config.set("middleman.heartbeat-interval", caf::timespan(std::chrono::milliseconds(500)));
    config.set("middleman.connection-timeout", caf::timespan(std::chrono::seconds(3)));
    config.set("middleman.workers", 0);
    config.add_message_type<RemoteCall>("RemoteCall").add_message_type<RemoteReply>("RemoteReply");
    config.add_message_type<RemoteRemark>("RemoteRemark");
    if (add_messages) add_messages(config);
  };
}

}  // namespace troupe
