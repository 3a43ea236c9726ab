#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "actors/net/procedure.hpp"
#include "base/json.hpp"

namespace troupe {

/// A live node of a cluster.
struct Member {
  static Member from_json(const Json& json);
  Json to_json() const;
  Json attributes_json() const;
  bool operator==(const Member&) const = default;

  std::string id;
  std::string name;
  /// New with each process, which may have lost writes that its forerunner sent to others. Empty without a port.
  std::string incarnation;
  /// Where its actors are reached. The port is 0 if no other node can join.
  std::string host;
  std::uint16_t port = 0;
  std::uint32_t protocol = protocol_version;
  /// Its `node.attr.*` settings, such as "zone".
  std::map<std::string, std::string> attributes;
  /// The `folder_identity` of its data folder.
  std::string folder;
};

/// By id.
using Members = std::map<std::string, Member>;

}  // namespace troupe
