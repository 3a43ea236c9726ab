#pragma once

#include <memory>

#include "actors/shards/shard_host.hpp"

namespace troupe {

struct OfferedActor;

/// The actor that this node offers to the coordinators of others. As a reader, it passes each message on to the copy at
/// its address.
class ReaderPort {
 public:
  ReaderPort(Runtime& runtime, const ShardHost& host, Peers& peers);
  ReaderPort(const ReaderPort&) = delete;
  ReaderPort& operator=(const ReaderPort&) = delete;
  /// Blocks until the actor has quit.
  ~ReaderPort();

 private:
  std::shared_ptr<const OfferedActor> offered_;
};

}  // namespace troupe
