#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/transforms/transform.hpp"
#include "actors/services/transforms/transform_tools.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {

/// A document of the target, as it was read.
struct StoredGroup {
  Json document;
  /// Holds as long as nobody has written it since.
  WriteCondition unchanged{WriteCondition::Kind::absent};
};

/// By id.
using StoredGroups = std::map<std::string, StoredGroup>;

/// Where a transform writes. Called from a job. The arguments must outlive it.
class TargetIndex {
 public:
  struct Write {
    std::string id;
    /// Null deletes the document.
    Json document;
    WriteCondition condition{};
  };

  /// Creates the index unless it exists, and for a continuous transform, maps `GroupState::field`.
  TargetIndex(const TransformTools& tools, const Transform& transform);

  void refresh() const;
  /// These read what was there at the last refresh.
  StoredGroups read(const Json::Array& ids) const;
  /// Passes on every document, a page at a time, until `take` returns false.
  void scan(const std::function<bool(const StoredGroups&)>& take) const;
  /// Throws the error of the first that fails.
  void write(const std::vector<Write>& writes) const;

 private:
  const TransformTools& tools_;
  const Transform& transform_;
  /// For an alias, its write index.
  IndexEntry index_;
};

/// Throws a 400 if the transform's target exists, and would not give back the `GroupState`s that are written to it.
void check_target_keeps_states(const ClusterState& state, const Transform& transform);

}  // namespace troupe
