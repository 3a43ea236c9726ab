#pragma once

// Calls between nodes that the rights of the request's user bound on the other node too. The user's name and grants
// travel with the call, and never a password or its hash: nodes trust each other to have checked that.

#include <string>

#include "actors/net/peers.hpp"

namespace troupe {

/// From a job: a call to a procedure of `serve_on_behalf`, with the job's caller.
Peers::Call call_on_behalf(std::string node, std::string procedure, std::string request);
void serve_on_behalf(Peers& peers, const std::string& procedure, Peers::Handler handler);

}  // namespace troupe
