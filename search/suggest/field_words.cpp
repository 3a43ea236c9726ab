#include "search/suggest/field_words.hpp"

#include "search/scoring/live_statistics.hpp"

namespace troupe {

FieldWords::FieldWords(ShardContext& shard, std::string_view field)
    : one_segment_(shard.snapshot().segments().size() == 1), restricted_(shard.restricted()) {
  for (const SegmentView& view : shard.visible().segments()) {
    doc_count_ += restricted_ ? view.live_count : view.segment->doc_count();
    const SegmentField* stored = view.segment->field(field);
    if (stored == nullptr || stored->terms().size() == 0) continue;
    parts_.push_back({&view, stored});
    total_freq_ += stored->statistics().sum_total_freq;
  }
}

TermStatistics FieldWords::statistics(const Part& part, const TermInfo& term) const {
  return restricted_ ? live_statistics(*part.view, *part.field, term) : TermStatistics{term.doc_freq, term.total_freq};
}

TermStatistics FieldWords::statistics(std::string_view term) const {
  TermStatistics sum;
  for (const Part& part : parts_) {
    if (const auto info = part.field->terms().find(term)) {
      const TermStatistics found = statistics(part, *info);
      sum.doc_freq += found.doc_freq;
      sum.total_freq += found.total_freq;
    }
  }
  return sum;
}

}  // namespace troupe
