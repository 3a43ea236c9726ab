#include "actors/net/procedure.hpp"

namespace troupe {

Error other_protocol(std::string_view node, std::uint32_t version) {
  return node_not_connected(
      "node [{}] speaks version {} of the protocol between nodes, and this one speaks version {}; they cannot be in "
      "one cluster: stop all nodes, and start them with one release of Troupe",
      node, version, protocol_version);
}

}  // namespace troupe
