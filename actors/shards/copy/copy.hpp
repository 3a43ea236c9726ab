#pragma once

#include <optional>
#include <string>

#include "actors/shards/copy/primary.hpp"
#include "actors/shards/copy/replica.hpp"

namespace troupe {

/// One node's copy of a shard in its cluster: a state machine of state machines. For one thread at a time. No call
/// waits; follow each with `advance`.
class Copy {
 public:
  /// `placement` lists a copy on `node`, as each later one must.
  Copy(CopySeams seams, std::string node, ShardPlacement placement)
      : seams_(seams), node_(std::move(node)), placement_(std::move(placement)) {}

  void place(ShardPlacement placement);
  /// Starts the work that is due, and answers the requests that are met.
  void advance();
  /// Fails the requests that wait, and starts no more work. Give it no requests afterwards.
  void stop(const Error& why);

  const ShardPlacement& placement() const { return placement_; }
  const Keeper& keeper() const { return keeper_; }
  Replica& replica() { return replica_; }
  /// Null unless it leads in `term`, and is open.
  Primary* primary_in(std::int64_t term) { return primary_ && primary_->term() == term ? &*primary_ : nullptr; }
  /// Whether reads may see it: it is open, and has every write that was acknowledged before its placement was made.
  bool serves_reads() const { return keeper_.phase() == Keeper::Phase::open && keeper_.own().in_sync; }

 private:
  bool is_to_lead() const;
  void retire_if_deposed();

  CopySeams seams_;
  std::string node_;
  ShardPlacement placement_;
  Keeper keeper_{seams_, placement_, node_};
  Replica replica_{seams_, placement_, keeper_};
  std::optional<Primary> primary_;
  /// A term is led once: a copy that has opened again may have lost writes that it had numbered.
  std::int64_t last_led_ = 0;
  bool stopped_ = false;
};

}  // namespace troupe
