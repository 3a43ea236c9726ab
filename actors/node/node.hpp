#pragma once

#include <memory>
#include <string>

#include "actors/node/services.hpp"
#include "actors/runtime/runtime.hpp"
#include "base/file_system.hpp"
#include "base/settings.hpp"

namespace troupe {

/// One running Troupe. It puts the layers together, starts and stops them, and does nothing else. Its calls block: they
/// are not for a loop thread.
class Node {
 public:
  /// Joins its cluster and starts its shards, without waiting for them to open. `files` must outlive it.
  Node(FileSystem& files, std::string data_path, Settings settings = {});
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  /// Calls `stop`. No job may use the services any more.
  ~Node();

  Runtime& runtime() const;
  const Services& services() const;

  /// Stops the tasks and searches, leaves the cluster, and commits every shard. Requests that still run get a 503.
  void stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace troupe
