// Weights that match any of many terms.

#include <algorithm>

#include "base/fiber.hpp"
#include "base/pacing.hpp"
#include "search/scoring/filter_scorers.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

/// Up to this many terms are read window by window; more are read into a bitset.
constexpr std::size_t most_open_terms = 16;

/// Reads nothing until it is asked, and of frequent terms only the parts of the segment that it is asked about.
class TermSetScorer final : public ConstantScorer {
 public:
  TermSetScorer(const SegmentField& field, float score)
      : ConstantScorer(score), field_(field), read_parts_(field.presence().doc_count() / part_size + 1) {}

  void add(const TermInfo& term) {
    cost_ += term.doc_freq;
    // A frequent term has enough documents in a part to pay for finding them.
    (term.doc_freq > postings_block * read_parts_.size() ? frequent_ : rare_).push_back(term);
    constexpr std::size_t most_waiting = 4096;
    if (rare_.size() == most_waiting) read_rare();
  }

  void match(DocWindow& docs) override {
    begin();
    if (open_.empty()) {
      if (!is_read(docs.base)) read_part(docs.base / part_size);
      return docs.intersect(bits_.words());
    }
    DocWindow any(docs.base);
    for (const auto& postings : open_) postings->add_to(any);
    docs.intersect(any);
  }

  std::uint64_t cost() const override { return cost_; }

  DocId next_candidate(DocId from) override {
    begin();
    if (open_.empty()) {
      if (from < bits_.size() && !frequent_.empty()) return from;
      const std::size_t next = bits_.next(from);
      return next == bits_.size() ? no_more_docs : next;
    }
    DocId next = no_more_docs;
    for (const auto& postings : open_) next = std::min(next, postings->seek(from));
    return next;
  }

 private:
  static constexpr DocId part_size = 8 * DocWindow::size;

  bool is_read(DocId doc) const { return frequent_.empty() || read_parts_.test(doc / part_size); }

  void begin() {
    if (std::exchange(begun_, true)) return;
    if (bits_.size() != 0 || rare_.size() + frequent_.size() > most_open_terms) return read_rare();
    for (const std::vector<TermInfo>* terms : {&rare_, &frequent_}) {
      for (const TermInfo& term : *terms) open_.push_back(std::make_unique<Postings>(field_.postings(term)));
    }
  }

  void read_rare() {
    if (bits_.size() == 0) bits_ = Bitset(field_.presence().doc_count());
    for (const TermInfo& term : rare_) {
      term.single() ? bits_.set(term.postings) : field_.postings(term).add_to(bits_);
      pacer_.tick(2 + term.doc_freq / 16);
    }
    rare_.clear();
  }

  void read_part(DocId part) {
    std::array<DocWindow, part_size / DocWindow::size> windows;
    for (DocId i = 0; i < windows.size(); ++i) windows[i].base = part * part_size + i * DocWindow::size;
    const std::span<DocWindow> held(windows.begin(),
                                    std::ranges::lower_bound(windows, bits_.size(), {}, &DocWindow::base));
    for (const TermInfo& term : paced(frequent_, 32)) {
      Postings postings = field_.postings(term);
      for (DocWindow& window : held) postings.add_to(window);
    }
    for (const DocWindow& window : held) window.add_to(bits_);
    read_parts_.set(part);
  }

  const SegmentField& field_;
  std::vector<TermInfo> rare_;
  std::vector<TermInfo> frequent_;
  bool begun_ = false;
  std::vector<std::unique_ptr<Postings>> open_;
  Bitset bits_;
  Bitset read_parts_;
  std::uint64_t cost_ = 0;
  Pacer pacer_;
};

class SelectedTermsWeight : public Weight {
 public:
  SelectedTermsWeight(std::string field, std::shared_ptr<const TermSelector> selector, float score,
                      std::string description)
      : field_(std::move(field)), selector_(std::move(selector)), score_(score), description_(std::move(description)) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    const SegmentField* const field = segment.segment->field(field_);
    if (field == nullptr) return nullptr;
    auto scorer = std::make_unique<TermSetScorer>(*field, score_);
    selector_->select_in(*field, [&](TermDictionary::Cursor& term) { scorer->add(term.info()); });
    return scorer->cost() == 0 ? nullptr : std::move(scorer);
  }

  std::string describe() const override { return with_boost(description_, score_); }

  void visit(TermVisitor& visitor) const override {
    visitor.pattern(
        field_, [this](std::string_view term) { return selector_->accepts(term); }, score_);
  }

 protected:
  std::string field_;
  std::shared_ptr<const TermSelector> selector_;
  float score_;
  std::string description_;
};

class RangeSelector final : public TermSelector {
 public:
  explicit RangeSelector(TermRange range) : range_(std::move(range)) {}

  ValueBounds ordinals(const TermDictionary& terms) const {
    return {terms.lower_bound(range_.from), std::int64_t{range_.to ? terms.lower_bound(*range_.to) : terms.size()} - 1};
  }

  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    const ValueBounds within = ordinals(terms);
    Pacer pacer;
    for (auto cursor = terms.at(within.min); cursor.ordinal() <= within.max; cursor.next(), pacer.tick()) take(cursor);
  }

  bool accepts(std::string_view term) const override {
    return term >= range_.from && (!range_.to || term < *range_.to);
  }

 private:
  TermRange range_;
};

/// A range of keywords is a range of ordinals, and scanning their column beats reading the postings of many.
class TermRangeWeight final : public SelectedTermsWeight {
 public:
  TermRangeWeight(std::string field, TermRange range, float score, std::string description, WorkCounters& work)
      : SelectedTermsWeight(std::move(field), std::make_shared<RangeSelector>(std::move(range)), score,
                            std::move(description)),
        work_(work) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    const SegmentField* const field = segment.segment->field(field_);
    if (field != nullptr && field->kind() == FieldEncoder::Kind::keyword) {
      const ValueBounds ordinals = static_cast<const RangeSelector&>(*selector_).ordinals(field->terms());
      const std::int64_t few = std::max<std::int64_t>(most_open_terms, field->terms().size() / 100);
      if (ordinals.max - ordinals.min >= few) return column_scorer(field->column(), {ordinals}, score_, work_);
    }
    return SelectedTermsWeight::scorer(segment);
  }

 private:
  WorkCounters& work_;
};

}  // namespace

WeightPtr selected_terms_weight(std::string field, std::shared_ptr<const TermSelector> selector, float score,
                                std::string description) {
  return std::make_shared<SelectedTermsWeight>(std::move(field), std::move(selector), score, std::move(description));
}

WeightPtr term_set_weight(std::string field, std::vector<std::string> terms, float score, std::string description) {
  return selected_terms_weight(std::move(field), listed_terms(std::move(terms)), score, std::move(description));
}

WeightPtr term_range_weight(ShardContext& shard, std::string field, TermRange range, float score,
                            std::string description) {
  return std::make_shared<TermRangeWeight>(std::move(field), std::move(range), score, std::move(description),
                                           shard.work);
}

}  // namespace troupe
