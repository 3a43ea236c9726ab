#include "search/aggregations/terms/background.hpp"

#include <algorithm>

#include "search/aggregations/terms/term_counter.hpp"
#include "search/aggregations/terms/term_row.hpp"
#include "search/scoring/live_statistics.hpp"

namespace troupe::aggs {

Background::Background(const BoundValues& values, KeySource& keys, const Query* filter)
    : values_(values),
      keys_(keys),
      nested_path_(values.scope.shard.nested_path),
      listed_(filter != nullptr || has_doc_counts(values.scope.shard.snapshot())),
      from_postings_(!values.numeric() && !values.spells_numbers && (!listed_ || !keys.has_dictionary())) {
  if (filter != nullptr) filter_.emplace(*filter, values.scope.shard);
}

void Background::survey() {
  if (size_) return;
  ShardScope& scope = values_.scope;
  size_ = 0;
  for (const SegmentView& segment : scope.shard.visible().segments()) {
    if (!listed_) *size_ += scope.shard.restricted() ? live_doc_count(segment) : segment.segment->doc_count();
    if (!listed_ || !from_postings_) continue;
    matched_.emplace_back(segment.segment->doc_count());
  }
  if (!listed_ && from_postings_) return;

  const std::unique_ptr<TermCounter> counter = from_postings_ ? nullptr : make_term_counter(scope, keys_, {});
  for_each_live_block(scope, nested_path_, [&](const Block& block) {
    DocWindow docs = block.window();
    if (filter_) filter_->keep(block.segment(), docs);
    if (docs.none()) return;
    const Block kept(block.origin(), docs, 0);
    if (block.origin().doc_counts != nullptr) {
      for (const DocId doc : kept.docs()) *size_ += block.origin().doc_count(doc);
    } else if (listed_) {
      *size_ += kept.size();
    }
    from_postings_ ? docs.add_to(matched_[block.segment().index]) : counter->add(kept);
  });
  if (counter == nullptr) return;
  counter->finish();
  std::vector<BucketId> buckets;
  TermTable table = counter->take(nullptr, buckets);
  const TermPlan plan;
  const TermRow::Share share{&table, 0};
  const TermRow row(plan, keys_, {&share, 1});
  for (const std::uint32_t at : paced(row.held())) counted_[row.code(at)] = row.count(at);
}

std::uint64_t Background::size() {
  survey();
  return *size_;
}

std::uint64_t Background::frequency(const std::string& key) {
  if (values_.kind == ValueStyle::Kind::unmapped) return 0;
  survey();
  if (from_postings_) return frequency_in_postings(key);
  const KeySource::Place place = keys_.place(key);
  const auto found = place.exact ? counted_.find(place.code) : counted_.end();
  return found == counted_.end() ? 0 : found->second;
}

std::uint64_t Background::frequency_in_postings(const std::string& term) const {
  std::uint64_t count = 0;
  for (const SegmentView& segment : values_.scope.shard.visible().segments()) {
    const SegmentField* field = values_.in(segment);
    const std::optional<TermInfo> info = field == nullptr ? std::nullopt : field->terms().find(term);
    if (!info) continue;
    if (!listed_) {
      count += values_.scope.shard.restricted() ? live_statistics(segment, *field, *info).doc_freq : info->doc_freq;
      continue;
    }
    Postings postings = field->postings(*info);
    const BlockOrigin origin = BlockOrigin::of(segment);
    Pacer pacer;
    for (DocId doc = postings.seek(0); doc != no_more_docs; doc = postings.seek(doc + 1), pacer.tick()) {
      count += matched_[segment.index].test(doc) ? origin.doc_count(doc) : 0;
    }
  }
  return count;
}

}  // namespace troupe::aggs
