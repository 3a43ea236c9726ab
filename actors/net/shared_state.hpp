#pragma once

#include <cstdint>

namespace troupe {

/// What `Peers` needs of the state that the nodes share.
class SharedState {
 public:
  virtual std::uint64_t version() const = 0;
  /// From a job: returns once this node's state is at least that new.
  virtual void catch_up_to(std::uint64_t version) = 0;
  /// From any thread: a connection to another node has been made or lost.
  virtual void connection_changed() = 0;

 protected:
  ~SharedState() = default;
};

}  // namespace troupe
