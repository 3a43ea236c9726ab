#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "actors/services/transforms/group_state.hpp"
#include "actors/services/transforms/target_index.hpp"

namespace troupe {

/// What one pass of a continuous transform makes of each group's document. The arguments must outlive it.
class SummaryUpdate {
 public:
  /// The options for the `Pivot` of that pass.
  static Json counted_writes(const TransformProgress& progress, const SourceCensus& census);

  SummaryUpdate(const ClusterState& cluster, const TransformRecord& record, const SourceCensus& census,
                const Pivot& pivot);

  /// None if the document is right as it is. Its `document` is null if the group has none.
  std::optional<TargetIndex::Write> write_for(const SourceGroup& group, const StoredGroup& stored);
  /// Whether groups without new documents may have to change: some documents are gone that the groups seen so far did
  /// not hold, or the target has no states yet.
  bool needs_sweep() const;
  /// The key of a document that the sweep must look at; null for any other.
  Json key_to_sweep(const std::string& id, const Json& document) const;

 private:
  std::optional<GroupState> own_state(const Json& document) const;
  /// The state of a document that has only its values.
  GroupState adopt(const SourceGroup& group, const Json& document) const;

  const Transform& transform_;
  const TransformProgress& progress_;
  const SourceCensus& census_;
  const Pivot& pivot_;
  std::uint64_t definition_;
  /// The UUIDs of all indices, open or closed.
  std::set<std::string> existing_;
  /// By UUID: the lost documents that the groups seen so far held.
  std::map<std::string, std::uint64_t> traced_;
};

}  // namespace troupe
