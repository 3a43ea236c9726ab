#pragma once

// Endpoints such as `_nodes/stats` and `_tasks` gather a part of their response from every node.

#include <string>
#include <string_view>
#include <vector>

#include "http/server/request.hpp"

namespace troupe {

/// What one node contributes. It gets the request's parameters, its X-Opaque-Id and its user, but not its body.
class NodePart {
 public:
  struct Reply {
    std::string node;
    Result<Json> part;
  };

  /// Only for a constant at namespace scope: nodes find each other's parts by `name`.
  NodePart(std::string name, Json (*make)(Request&));

  /// From a job: the parts of these nodes, in their order. `input` is the body that each gets.
  std::vector<Reply> gather(Request& request, const std::vector<std::string>& nodes,
                            const std::string& input = {}) const;
  /// Lets other nodes ask this one for every part, until the node stops.
  static void serve_all(Node& node, const HttpStats& http);

 private:
  std::string name_;
  Json (*make_)(Request&);
};

}  // namespace troupe
