#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/shards/copy/backoff.hpp"
#include "actors/shards/copy/seams.hpp"

namespace troupe {

/// Opens a node's copy when its place calls for that, and keeps the placement's word on its `failure` true.
class Keeper {
 public:
  enum class Phase { closed, opening, open, failed };

  /// `placement` lists a copy on `node`, and is kept current by the owner.
  Keeper(const CopySeams& seams, const ShardPlacement& placement, const std::string& node)
      : seams_(seams), placement_(placement), node_(node) {}

  void advance();
  /// Unless it is opening.
  void open(OpenOrder order);

  Phase phase() const { return phase_; }
  /// While it has failed.
  const Error& failure() const { return failure_; }
  /// Whether it has failed in a way that opening it again mends, which it does as soon as that is listed.
  bool reopens_at_once() const { return phase_ == Phase::failed && mendable_; }
  /// Grows whenever it begins to open.
  std::uint64_t openings() const { return openings_; }
  const ShardCopy& own() const { return *placement_.copy_on(node_); }
  /// Where the copy's own files are to come from.
  OpenOrder::Source own_source() const;

 private:
  void open_if_due();
  void fail(Error why);
  void report();

  const CopySeams& seams_;
  const ShardPlacement& placement_;
  const std::string& node_;

  Phase phase_ = Phase::closed;
  std::uint64_t openings_ = 0;
  /// The allocation in which it last began to open, and the one in which it has been emptied.
  std::string opened_in_;
  std::string emptied_in_;

  Error failure_;
  ShardClock::TimePoint failed_at_;
  bool mendable_ = false;
  /// Whether the placement has shown this failure.
  bool failure_listed_ = false;

  bool reporting_ = false;
  Backoff reports_;
};

}  // namespace troupe
