#pragma once

#include <memory>

#include "actors/shards/shard_host.hpp"

namespace troupe {

struct OfferedActor;

/// Lets other nodes read this one's copies: it gives each of their searches a deputy, and opens the reader contexts of
/// their scrolls and points in time.
class ReaderPort {
 public:
  ReaderPort(Runtime& runtime, const ShardHost& host, Peers& peers);
  ReaderPort(const ReaderPort&) = delete;
  ReaderPort& operator=(const ReaderPort&) = delete;
  ~ReaderPort() { stop(); }

  /// Ends the reader contexts of other nodes. Blocks until the actor has quit.
  void stop();

 private:
  std::shared_ptr<const OfferedActor> offered_;
};

}  // namespace troupe
