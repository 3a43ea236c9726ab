#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "actors/services/transforms/pivot.hpp"
#include "actors/services/transforms/source_census.hpp"

namespace troupe {

/// What a continuous transform remembers of a group. It lies in the group's document, so both change in one write.
///
/// A source document is counted in exactly one place: in the share of its index while it is there, and afterwards in
/// `expired`. Shares are computed anew and replaced, never added to, so an update or a repeated pass counts nothing
/// twice. Its size depends on the number of indices that exist, not on that of documents.
struct GroupState {
  static constexpr const char* field = "transform._state";

  /// None if the document has no state. Throws a 400 if it is damaged.
  static std::optional<GroupState> of(const Json& document);
  std::string to_text() const;

  /// Replaces the shares of the indices in `census`, having moved what was deleted from them to `expired`. The share of
  /// any other index stays, unless it is not among the `existing` ones: then all of it has expired.
  void advance(const SourceGroup& group, const SourceCensus& census, const std::set<std::string>& existing,
               const aggs::PartialMetrics& metrics);
  aggs::Partial total(const aggs::PartialMetrics& metrics) const;
  bool counts_same_as(const GroupState& other) const { return expired == other.expired && shares == other.shares; }

  /// A hash of what the transform computes: a state serves any transform that has the same.
  std::uint64_t definition = 0;
  /// The pass that wrote it.
  std::string pass{};
  Json key{};
  aggs::Partial expired{};
  /// By the index's UUID.
  std::map<std::string, aggs::Partial> shares{};
};

std::uint64_t definition_hash(const Transform& transform);

}  // namespace troupe
