#pragma once

// All that the state machines of a copy know of the world. A shard's actor implements it, and so does the simulation.
// No call waits, and none replies before it has returned. After each reply, the owner calls `Copy::advance`.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/state/shard_change.hpp"
#include "actors/shards/copy/orders.hpp"
#include "index/shard/shard_clock.hpp"

namespace troupe {

struct OpenOrder {
  enum class Source {
    /// The files must be there.
    own_files,
    /// An empty shard will do if there has never been one here.
    own_files_if_ever,
    own_files_if_any,
    /// Those of the last `fetch`, in place of its own. A crash leaves the one set or the other.
    fetched_files,
    nothing,
  };

  Source source = Source::own_files;
  /// Whether every checksum must be right.
  bool verify = false;
  /// Writes of the log that this lacks are dropped.
  std::optional<WriteHistory> keep_only;
};

/// This node's copy of the shard.
class CopyDisk {
 public:
  /// Gives the writes that follow `after_seq_no`, which grows from call to call. No records if the log lacks them.
  using LogReader = std::function<void(std::int64_t after_seq_no, Reply<Excerpt>)>;

  struct Offer {
    FileOffer files;
    /// The offer stands while this lives.
    std::shared_ptr<const void> pin;
  };

  /// Closes the copy first, if it is open. One at a time.
  virtual void open(OpenOrder order, Reply<Done> reply) = 0;
  /// Gets the files beside the copy's own, and verifies them. One at a time, and not during an `open` that uses them.
  virtual void fetch(FileOffer files, Reply<Done> reply) = 0;

  // Only while it is open.

  /// Of the writes that have been applied, be they durable or not.
  virtual const WriteHistory& history() const = 0;
  /// Set once it has been found damaged, or has to be opened again.
  virtual const std::optional<Error>& damage() const = 0;
  /// Whether its last attempt to log or to seal writes has failed.
  virtual bool is_unwritable() const = 0;
  virtual void await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply) = 0;
  virtual LogReader read_log() = 0;
  /// Commits if it can, and verifies the last commit.
  virtual void offer(Reply<Offer> reply) = 0;

 protected:
  ~CopyDisk() = default;
};

/// The other copies, by their nodes. Each call has a deadline, and one that fails may take effect all the same, in the
/// process that it was sent to. That process first takes over a placement that is at least as new as the caller's.
class CopyNetwork {
 public:
  virtual void follow(const std::string& node, FollowOrder order, Reply<FollowAnswer> reply) = 0;
  virtual void append(const std::string& node, AppendOrder order, Excerpt writes, Reply<Done> reply) = 0;
  /// Replies once every node that can be reached has this node's placement.
  virtual void announce(Reply<Done> reply) = 0;

 protected:
  ~CopyNetwork() = default;
};

class PlacementStore {
 public:
  /// Runs `apply_changes` on the newest placement, by compare-and-swap. The copy is given the result before the reply.
  /// A change that fails may yet be made, but not after a later one has succeeded.
  virtual void change(std::vector<ShardChange> changes, Reply<Done> reply) = 0;

 protected:
  ~PlacementStore() = default;
};

struct CopySeams {
  CopyDisk& disk;
  CopyNetwork& network;
  PlacementStore& store;
  ShardClock& clock;
};

}  // namespace troupe
