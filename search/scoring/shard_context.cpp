#include "search/scoring/shard_context.hpp"

#include "base/fiber.hpp"
#include "search/scoring/similarity.hpp"
#include "search/scoring/term_scorer.hpp"

namespace troupe {
namespace {

void add_statistics(FieldStatistics& sum, const FieldStatistics& part) {
  sum.doc_count += part.doc_count;
  sum.sum_doc_freq += part.sum_doc_freq;
  sum.sum_total_freq += part.sum_total_freq;
}

SegmentView restricted_view(SegmentView view, const Weight& filter) {
  const DocId doc_count = view.segment->doc_count();
  auto live = std::make_shared<Bitset>(doc_count);
  view.live_count = 0;
  const ScorerPtr scorer = filter.scorer(view);
  for (DocId base = 0; scorer != nullptr && base < doc_count; base += DocWindow::size, checkpoint()) {
    DocWindow docs = view.live_window(base);
    scorer->match(docs);
    docs.add_to(*live);
    view.live_count += docs.count();
  }
  view.live = std::move(live);
  return view;
}

}  // namespace

void ScoringStatistics::add(const ScoringStatistics& other) {
  for (const auto& [field, statistics] : other.by_field) add_statistics(by_field[field], statistics);
  for (const auto& [term, statistics] : other.by_term) {
    by_term[term].doc_freq += statistics.doc_freq;
    by_term[term].total_freq += statistics.total_freq;
  }
}

ShardContext::ShardContext(ShardReader reader, const Settings& cluster_settings, std::int64_t now_millis)
    : reader_(std::move(reader)), cluster_settings_(cluster_settings), now_millis_(now_millis) {
  for (const auto& [field, value] : mapping().constants()) {
    for (const SegmentView& view : snapshot().segments()) view.segment->assume_constant(field, value);
  }
}

void ShardContext::restrict_to(WeightPtr filter) {
  restriction_ = std::move(filter);
  visible_ = nullptr;
}

const Snapshot& ShardContext::visible() {
  if (!restricted()) return snapshot();
  if (visible_ == nullptr) {
    std::vector<SegmentView> views;
    for (const SegmentView& view : snapshot().segments()) views.push_back(restricted_view(view, *restriction_));
    visible_ = std::make_shared<const Snapshot>(std::move(views));
  }
  return *visible_;
}

FieldStatistics ShardContext::field_statistics(const std::string& field) {
  if (all_shards_ != nullptr) {
    if (const auto found = all_shards_->by_field.find(field); found != all_shards_->by_field.end())
      return found->second;
  }
  FieldStatistics own;
  for (const SegmentView& view : snapshot().segments()) {
    if (const SegmentField* held = view.segment->field(field)) add_statistics(own, held->statistics());
  }
  if (recorded_ != nullptr) recorded_->by_field[field] = own;
  return own;
}

TermStatistics ShardContext::term_statistics(const std::string& field, const std::string& term) {
  return term_statistics(field, term, ShardTerm(snapshot(), field, term).statistics());
}

TermStatistics ShardContext::term_statistics(const std::string& field, const std::string& term, TermStatistics own) {
  if (recorded_ != nullptr) recorded_->by_term[{field, term}] = own;
  if (all_shards_ == nullptr) return own;
  const auto found = all_shards_->by_term.find({field, term});
  return found == all_shards_->by_term.end() ? own : found->second;
}

void ShardContext::use_statistics(std::shared_ptr<const ScoringStatistics> all_shards) {
  all_shards_ = std::move(all_shards);
  similarities_.clear();
}

const Similarity& ShardContext::similarity(const FieldType& field) {
  if (const auto found = similarities_.find(field.name()); found != similarities_.end()) return *found->second;
  FieldStatistics statistics = field_statistics(field.name());
  if (!counts_repeats(field)) statistics.sum_total_freq = statistics.sum_doc_freq;
  auto made = std::make_shared<Similarity>(index().settings, field.similarity(), statistics);
  return *(similarities_[field.name()] = std::move(made));
}

}  // namespace troupe
