#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "actors/shards/copy/seams.hpp"
#include "actors/shards/replication.hpp"
#include "actors/shards/shard_status.hpp"
#include "base/disk_space.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

/// A copy's network and store in a real node: each call is a job, whose outcome goes back to the shard's actor.
class CopyLinks final : public CopyNetwork, public PlacementStore {
 public:
  /// Has the actor run a function; callable from any thread, also after the actor has quit.
  using Post = std::function<void(std::function<void()>)>;

  CopyLinks(Replication& replication, ShardAddress shard, Post post)
      : replication_(replication), shard_(std::move(shard)), post_(std::move(post)) {}

  /// Calls wait until this node has published the state of this version: the other node then catches up to it.
  void use_version(std::uint64_t version) { version_ = version; }

  void follow(const std::string& node, FollowOrder order, Reply<FollowAnswer> reply) override;
  void append(const std::string& node, AppendOrder order, Excerpt writes, Reply<Done> reply) override;
  void announce(Reply<Done> reply) override;
  void change(std::vector<ShardChange> changes, Reply<Done> reply) override;
  /// As `CopyDisk::fetch`.
  void fetch(FileOffer files, ShardFolder folder, DiskSpace& space, std::shared_ptr<ShardStatus> status,
             Reply<Done> reply);

  /// Cancels the calls that are under way. They still reply.
  void cancel();
  bool busy() const { return !jobs_.empty(); }

 private:
  template <class T>
  void run(std::function<T()> body, Reply<T> reply);
  template <class T>
  Reply<T> logging(std::string node, Reply<T> reply);

  Replication& replication_;
  ShardAddress shard_;
  Post post_;
  std::uint64_t version_ = 0;
  std::map<std::uint64_t, JobHandle> jobs_;
  std::uint64_t started_ = 0;
  /// By node: the schema that it was last sent, and why the last call to it failed.
  std::map<std::string, std::shared_ptr<const std::string>> schemas_;
  std::map<std::string, std::string> troubles_;
};

}  // namespace troupe
