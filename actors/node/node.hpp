#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/runtime/runtime.hpp"
#include "actors/runtime/tasks.hpp"
#include "base/file_system.hpp"
#include "base/memory_budget.hpp"

namespace troupe {

class BackgroundTasks;
class Peers;
class SearchService;

/// One running Troupe: its state, its shards and what they share. Thread-safe.
class Node {
 public:
  struct Options {
    std::string data_path;
    std::string name = "node-1";
    Settings settings;
  };

  /// Reads the metadata and starts the shard actors, without waiting for them to open. `runtime` and `files` must
  /// outlive the node.
  Node(Runtime& runtime, FileSystem& files, Options options);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  /// Calls `stop`. No job may use the node any more.
  ~Node();

  /// Stops the tasks and searches, commits every shard and stops its actor. Requests that still run get a 503.
  /// Blocks; not for a loop thread.
  void stop();

  Runtime& runtime() const;
  FileSystem& files() const;
  const std::string& id() const;
  const std::string& name() const;
  const Options& options() const;
  std::int64_t start_millis() const;
  /// For what requests hold: aggregations, scripts, hits.
  MemoryBudget& request_memory() const;
  TaskList& tasks() const;
  BackgroundTasks& background_tasks() const;
  SearchService& searches() const;
  /// Null on a single node.
  Peers* peers() const;
  /// Whether this node does what one node must do for all, such as running transforms. Two may believe so for the few
  /// seconds in which one of them loses its lease.
  bool leads() const;

  ClusterStatePtr state() const;
  /// Where an index keeps its shards.
  std::string folder_of(const IndexMetadata& index) const;
  /// `hook` is called at the start of `stop`, off the loops, while the node still works. It may block.
  void at_stop(std::function<void()> hook);

  // The rest is called from a job.

  /// Applies `change` to a copy of the newest state, one change at a time. Once the result is durable and the shards
  /// have it, it is published and returned. If `change` throws, nothing changes. Shards start and stop as
  /// indices appear, open, close and go. `change` may wait, but not for another update. In a cluster it runs
  /// again if another node's change came first, and the other nodes have the result too when this returns.
  ClusterStatePtr update(const std::function<void(ClusterState&)>& change);
  /// The same, without waiting for other nodes to have the result.
  ClusterStatePtr update_quietly(const std::function<void(ClusterState&)>& change);
  /// Returns a state of at least this version, reading it from etcd if need be. Throws a 503 while that is away.
  ClusterStatePtr catch_up(std::uint64_t version);
  /// For writing one document: `name` is an index or an alias with a write index. With `create`, a missing index is
  /// created. Throws if the index is closed or blocks writes.
  DocumentTarget resolve_for_write(std::string_view name, std::string_view routing, bool create);
  /// Merges `update` into an index's mapping.
  IndexEntry put_mapping(std::string_view index, const Json& update);
  /// `body` is what `PUT /name` takes, or null; templates apply.
  IndexEntry create_index(std::string_view name, const Json& body);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace troupe
