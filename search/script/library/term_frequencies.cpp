// `termFreq` and its like, of `script_score`. The totals are those of the shard, deleted documents included.

#include "search/scoring/shard_context.hpp"
#include "search/scoring/term_scorer.hpp"
#include "search/script/library/library.hpp"
#include "search/script/painless/document_fields.hpp"

namespace troupe::painless {
namespace {

/// Of the term that is the second argument, or without one, of all terms of the field.
Value total_frequency(const Call& c) {
  const DocumentFields& document = *c.machine.document;
  const std::string_view field = c.text(0);
  if (!document.indexes_terms(field)) return Value::of_long(0);
  const Snapshot& shard = document.shard.snapshot();
  c.meter().spend(32 * shard.segments().size());
  if (c.size() == 2) return Value::of_long(ShardTerm(shard, field, std::string(c.text(1))).statistics().total_freq);
  std::uint64_t total = 0;
  for (const SegmentView& view : shard.segments()) {
    if (const SegmentField* stored = view.segment->field(field)) total += stored->statistics().sum_total_freq;
  }
  return Value::of_long(total);
}

constexpr Builtin term_frequency_table[] = {
    {"termFreq/2", no_receiver,
     [](const Call& c) {
       c.meter().spend(16);
       return Value::of_int(c.machine.document->term_frequency(c.text(0), c.text(1)));
     },
     Type::int32, true},
    {"totalTermFreq/2|sumTotalTermFreq/1", no_receiver, total_frequency, Type::int64},
};

}  // namespace

std::span<const Builtin> term_frequency_builtins() { return term_frequency_table; }

}  // namespace troupe::painless
