#pragma once

// Which nodes hold the copies of a shard. It is part of the cluster's metadata, and changes by compare-and-swap.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "actors/net/member.hpp"
#include "base/json.hpp"

namespace troupe {

struct ShardCopy {
  enum class State {
    /// It follows the primary, or is the primary, and serves reads.
    started,
    /// The same, but others have taken its place. The primary drops it once every node knows.
    leaving,
    /// The primary brings it up to date, starting from whatever its node has. A primary recovers from its own files.
    recovering,
    /// An operator has given the shard's data up: its node is to start it again, empty.
    emptying,
    /// Its node is no member.
    absent,
  };

  /// Gives it to a process of its node, which has it recover from the start.
  void assign_to(const std::string& process);
  bool is_active() const { return state == State::started || state == State::leaving; }
  bool can_lead() const { return in_sync && state != State::absent && failure.empty(); }
  bool operator==(const ShardCopy&) const = default;

  std::string node;
  State state = State::recovering;
  /// Whether it has every acknowledged write, in whatever state. Only such a copy is read, or becomes the primary. Only
  /// the primary changes this, or an operator who accepts the loss of data.
  bool in_sync = false;
  /// New with each `assign_to`, so that an earlier recovery cannot vouch for the copy.
  std::string allocation;
  /// The process of `node` that it was assigned to.
  std::string incarnation;
  /// Of an absent copy: since when, or 0 for the next plan, and whether its place is still kept for it.
  std::int64_t absent_since_millis = 0;
  bool awaited = false;
  /// The node whose copy moves here, as long as that is listed.
  std::string replaces;
  /// Why its node cannot use its files. The node itself sets and clears this.
  std::string failure;
  /// Why the primary keeps failing to recover it. It goes on trying, while another node may be given a copy too.
  std::string trouble;
};

/// Why a shard last came to lack a copy.
struct Unassignment {
  bool operator==(const Unassignment&) const = default;

  /// OpenSearch's name for it, such as "NODE_LEFT".
  std::string reason;
  std::int64_t at_millis = 0;
  std::string details;
};

struct ShardPlacement {
  static ShardPlacement from_json(const Json& json);
  Json to_json() const;

  const ShardCopy* copy_on(const std::string& node) const;
  ShardCopy* copy_on(const std::string& node);
  bool is_in_sync_on(const std::string& node) const;
  /// Whether there is a primary, and it has not failed.
  bool is_led() const;
  std::size_t count(ShardCopy::State state) const;
  /// Started or leaving, but no more than are wanted.
  std::size_t active_count() const;
  /// The nodes of the started copies, the primary's first.
  std::vector<std::string> readers() const;
  /// Those of the other copies that are in sync, which a read tries last: one may be opening, or can say why it failed.
  std::vector<std::string> fallback_readers() const;
  /// Both of these.
  std::vector<std::string> in_sync_nodes() const;
  /// Every wanted copy has started.
  bool is_complete() const { return count(ShardCopy::State::started) >= wanted; }
  /// Whether `node` is to run its copy. That of a closed index runs only while some copy recovers or moves.
  bool runs_on(const std::string& node) const;
  /// Whether `node` may delete what it has of the shard.
  bool can_spare_files_on(const std::string& node) const { return copy_on(node) == nullptr && is_complete(); }

  /// Makes `node` the primary of a new term. Nobody leaves the in-sync set: that node may be dead, or its copy damaged.
  /// The others may hold writes that it lacks, or lack some of its own, so they recover from it.
  void appoint(const std::string& node);
  bool operator==(const ShardPlacement&) const = default;

  std::int64_t primary_term = 1;
  /// The node of an in-sync copy; empty while none is on a live node. One that has failed stays until another can lead.
  std::string primary;
  /// The primary's too. At most one on a node.
  std::vector<ShardCopy> copies;
  /// How many copies the index asks for, and whether it is closed, as of the last plan.
  std::uint32_t wanted = 1;
  bool closed = false;
  Unassignment unassigned;
  /// No write has been acknowledged, nor will be until the primary has cleared this. So if its node leaves first, as
  /// one does that had died before it was chosen, the shard starts elsewhere.
  bool blank = false;
};

/// By shard number.
using IndexPlacement = std::vector<ShardPlacement>;
using IndexPlacementPtr = std::shared_ptr<const IndexPlacement>;

/// A shard's first copy, or its only one.
ShardCopy sole_copy_on(const Member& member);
/// Every shard has its only copy on one node, which has the files.
IndexPlacementPtr placement_on(const Member& member, std::uint32_t shard_count);

}  // namespace troupe
