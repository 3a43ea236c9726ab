#pragma once

#include <vector>

#include "actors/runtime/job.hpp"

namespace troupe {

/// A set of sockets to wait for. In a job a wait takes no thread, and can be cancelled; elsewhere it blocks.
class SocketWatch {
 public:
  struct Event {
    int socket = -1;
    bool readable = false;
    bool writable = false;
  };

  SocketWatch();
  SocketWatch(const SocketWatch&) = delete;
  SocketWatch& operator=(const SocketWatch&) = delete;
  ~SocketWatch();

  /// Sets what to wait for on a socket; with neither, it leaves the set. Returns false if the system has no room.
  bool watch(const Event& wanted) const noexcept;
  /// Returns what is ready; a socket that has failed is ready for both. Returns nothing at the deadline, or sooner.
  std::vector<Event> wait(Deadline deadline) const;

 private:
  int epoll_;
};

}  // namespace troupe
