#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/net/procedure.hpp"
#include "actors/runtime/caller.hpp"

namespace troupe {

/// A call of a procedure, on its way to another node. The members up to `protocol` stay as they are in every version,
/// so that any node can read enough to refuse it.
struct RemoteCall {
  std::string procedure;
  std::string request;
  /// Of the caller's state.
  std::uint64_t version = 0;
  /// Of the process that the caller means: another may have taken its address.
  std::string incarnation;
  std::uint32_t protocol = first_protocol_version;
  /// Whose rights bound the call. No password or hash travels: nodes trust each other to have checked that.
  std::optional<Caller> caller;
  /// By which its link may cancel it.
  std::uint64_t number = 0;
  /// Whether it is a request's work, and not a node's own; and whether it may be refused for its memory.
  bool charged = false;
  bool refusable = false;
  TROUPE_FIELDS(procedure, request, version, incarnation, protocol, caller, number, charged, refusable)
};

}  // namespace troupe
