#pragma once

#include "actors/runtime/job_lock.hpp"
#include "actors/shards/procedures.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

/// Serves what a primary and its replicas ask of each other's copies.
class ReplicaServer {
 public:
  ReplicaServer(const ShardHost& host, FileSystem& files, Peers& peers);

 private:
  Done append(const AppendCall& call) const;
  Done show(const ShowCall& call) const;
  std::optional<WriteHistory> follow(const FollowCall& call);
  std::string read_file(const FileCall& call) const;
  void fetch_files(const FollowCall& call, const std::string& folder) const;

  const ShardHost& host_;
  FileSystem& files_;
  const Peers& peers_;
  /// Held while a copy's files are fetched and installed, so that recoveries do not crowd out the node's other work.
  JobLock fetching_;
};

}  // namespace troupe
