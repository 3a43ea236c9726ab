#pragma once

#include <cstdint>

#include "http/api/node_parts.hpp"
#include "http/server/request.hpp"
#include "search/query/query.hpp"

namespace troupe {

Response handle_explain(Request& request);
Response handle_validate_query(Request& request);

/// The body's `query`, or else the one that `q` stands for; null if there is neither.
Json inspected_query(const Request& request);

/// From a job: what `part` makes of a query on one copy of a shard, on whichever node has it. `part` reads the shard
/// and the query through an `InspectedShard`. The request's `preference` chooses the copy, and another is tried if that
/// fails. Without `rewrite`, the query describes its patterns and fuzzy words as they were typed.
Json inspect_shard(const NodePart& part, Request& request, const IndexTarget& target, std::uint32_t shard,
                   const Json& query, bool rewrite = true);

/// A query that is weighed on this node's copy of a shard outside any search, with the filter of the aliases that lead
/// there.
class InspectedShard {
 public:
  /// `request` is what a part gets from `inspect_shard`. Throws a 503 unless the copy is here and in sync.
  explicit InspectedShard(const Request& request) : InspectedShard(request.node(), request.json()) {}

  const IndexMetadata& index() const { return *reader_.index; }
  const Snapshot& snapshot() const { return context_.snapshot(); }
  /// Whether the aliases let a document of one of its segments through.
  bool shows(const SegmentView& view, DocId doc) const;
  /// The weight must not outlive this.
  WeightPtr weigh(Scoring scoring = {});

 private:
  InspectedShard(Node& node, Json order);

  ClusterStatePtr state_;
  QueryPtr query_;
  QueryPtr filter_query_;
  ShardReader reader_;
  ShardContext context_;
  /// Null for none.
  WeightPtr filter_;
};

}  // namespace troupe
