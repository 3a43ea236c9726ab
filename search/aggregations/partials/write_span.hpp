#pragma once

#include <cstdint>

#include "base/json_fields.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe::aggs {

/// The writes between two of a transform's checkpoints, which are {"index UUID": [a sequence number for each shard]}.
struct WriteSpan {
  /// One shard's sequence numbers.
  struct Ends {
    std::int64_t since;
    std::int64_t until;
  };

  /// Takes `since` and `until`.
  static WriteSpan take(JsonFields& fields) {
    const Json* since = fields.take("since");
    const Json* until = fields.take("until");
    return {since == nullptr ? Json() : *since, until == nullptr ? Json() : *until};
  }

  /// A checkpoint covers nothing of an index that it lacks. Without `until`, the span is open.
  Ends on(const ShardContext& shard) const {
    const auto number = [&](const Json& checkpoints) -> std::int64_t {
      const Json* own = checkpoints.find(shard.index().uuid);
      return own == nullptr ? -1 : own->items().at(shard.reader().shard).as_long();
    };
    return {number(since), until.is_null() ? INT64_MAX : number(until)};
  }

  Json since;
  Json until;
};

/// Keeps those of the root documents `docs` that were last written up to `seq_no`.
inline DocWindow written_up_to(const Segment& segment, std::int64_t seq_no, DocWindow docs) {
  segment.field(meta_field::seq_no)->column().keep_range({INT64_MIN, seq_no}, docs);
  return docs;
}

/// Keeps those that existed by then, though they may have been replaced since.
inline DocWindow created_up_to(const Segment& segment, std::int64_t seq_no, DocWindow docs) {
  const DocWindow unchanged = written_up_to(segment, seq_no, docs);
  // In a log no document is ever replaced, which spares a look at each.
  if (segment.field(meta_field::first_seq_no) == nullptr &&
      segment.field(meta_field::version)->column().bounds() == ValueBounds{1, 1})
    return unchanged;
  docs.subtract(unchanged);
  docs.keep_if([&](DocId doc) { return segment.first_seq_no(doc) <= seq_no; });
  docs.unite(unchanged);
  return docs;
}

}  // namespace troupe::aggs
