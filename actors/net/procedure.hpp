#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace troupe {

/// Of all that nodes say to each other: procedures, and the messages of a search. Raise it with any change that a node
/// of the last release would misread or not serve. Nodes of different versions refuse each other.
inline constexpr std::uint32_t protocol_version = 5;
/// Of a node that states none.
inline constexpr std::uint32_t first_protocol_version = 1;

/// Something that one node can ask of another. Both types have a msgpack form. Each folder lists its procedures in its
/// `procedures.hpp`, and serves them when the node is put together.
template <class Request, class Reply>
struct Procedure {
  std::string_view name;
  /// How long a call waits for its reply. A node that dies or falls silent fails it within seconds anyway.
  std::chrono::nanoseconds deadline;
};

namespace deadlines {

/// For what is answered from memory.
inline constexpr std::chrono::seconds prompt{30};
/// For what waits for a shard, or for the disk.
inline constexpr std::chrono::minutes patient{10};
/// For what takes as long as the data is large, or as a user likes.
inline constexpr std::chrono::hours lengthy{24};

}  // namespace deadlines

template <class Reply>
struct NodeReply {
  std::string node;
  Result<Reply> result;
};

inline constexpr ErrorKind node_not_connected{503, "node_not_connected_exception"};
inline constexpr ErrorKind call_timed_out{503, "receive_timeout_transport_exception"};

/// Whether a call that failed so may have run all the same.
inline bool is_reply_lost(const Error& error) { return error.is(node_not_connected) || error.is(call_timed_out); }

/// Says that `node` speaks `version`, and this one does not.
Error other_protocol(std::string_view node, std::uint32_t version);

}  // namespace troupe
