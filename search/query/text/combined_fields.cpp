#include <algorithm>
#include <cmath>

#include "base/number_text.hpp"
#include "search/query/parsers.hpp"
#include "search/query/text/field_list.hpp"
#include "search/query/text/text_matcher.hpp"
#include "search/scoring/similarity.hpp"

namespace troupe {
namespace {

/// BM25F: a word is scored as if the fields were one, in which each is repeated as often as its boost says.
class CombinedScorer final : public Scorer {
 public:
  CombinedScorer(const BoostedFields& fields, const std::string& term, const TermScoring& scoring,
                 const Segment& segment)
      : scoring_(scoring) {
    for (const auto& [field, boost] : fields) {
      const SegmentField* stored = segment.field(field.name());
      if (stored == nullptr) continue;
      if (stored->norms() != nullptr) norms_.emplace_back(stored->norms(), boost);
      if (const auto info = stored->terms().find(term)) terms_.emplace_back(stored->postings(*info), boost);
    }
  }

  void match(DocWindow& docs) override {
    DocWindow any(docs.base);
    for (auto& [term, boost] : terms_) term.add_to(any);
    docs.intersect(any);
  }

  void score(std::span<const DocId> docs, float* scores) override {
    sum_freqs(docs, scores);
    for (std::size_t i = 0; i < docs.size(); ++i)
      scores[i] = scores[i] == 0 ? no_match : scoring_.score(scores[i], norm_of(docs[i]));
  }

  Explanation explain(std::string_view query, DocId doc) {
    float freq = 0;
    sum_freqs({&doc, 1}, &freq);
    if (freq == 0) return Explanation::mismatch("no matching term");
    return scoring_.explain(query, doc, Explanation::match(freq, "termFreq=" + java_text(freq)), norm_of(doc));
  }

  float max_score(DocId /*base*/) override { return scoring_.max_score(); }

 private:
  void sum_freqs(std::span<const DocId> docs, float* sums) {
    std::fill_n(sums, docs.size(), 0);
    freqs_.resize(docs.size());
    for (auto& [term, boost] : terms_) {
      term.freqs_of(docs, freqs_.data());
      for (std::size_t i = 0; i < docs.size(); ++i) sums[i] += boost * static_cast<float>(freqs_[i]);
    }
  }

  std::uint8_t norm_of(DocId doc) const {
    if (norms_.empty()) return 1;
    float length = 0;
    for (const auto& [norms, boost] : norms_) length += boost * static_cast<float>(decode_norm(norms[doc]));
    return encode_norm(std::lround(std::min(length, 2e9F)));
  }

  const TermScoring& scoring_;
  std::vector<std::pair<Postings, float>> terms_;
  std::vector<std::pair<const std::uint8_t*, float>> norms_;
  std::vector<std::uint32_t> freqs_;
};

class CombinedWeight final : public Weight {
 public:
  CombinedWeight(const BoostedFields& fields, std::string term, float boost)
      : fields_(fields),
        term_(std::move(term)),
        boost_(boost),
        similarity_(fields[0].field.shard().index().settings, {}, combined_statistics(fields)) {
    TermStatistics most;
    for (const BoostedField& in : fields_) {
      count_clauses(in.field.shard());
      most.doc_freq = std::max(most.doc_freq, in.field.shard().term_statistics(in.field.name(), term_).doc_freq);
    }
    scoring_ = {similarity_, boost, {most}};
  }

  ScorerPtr scorer(const SegmentView& view) const override {
    return std::make_unique<CombinedScorer>(fields_, term_, scoring_, *view.segment);
  }

  std::string describe() const override {
    std::string names;
    for (const BoostedField& in : fields_) names += (names.empty() ? "" : " ") + in.field.name();
    return fmt::format("CombinedFieldQuery(({})({}))", names, term_);
  }

  Explanation explain(const SegmentView& view, DocId doc) const override {
    return CombinedScorer(fields_, term_, scoring_, *view.segment).explain(describe(), doc);
  }

  void visit(TermVisitor& visitor) const override {
    for (const BoostedField& in : fields_) visitor.term(in.field.name(), term_, boost_);
  }

 private:
  static FieldStatistics combined_statistics(const BoostedFields& fields) {
    FieldStatistics combined;
    double length = 0;
    for (const auto& [field, boost] : fields) {
      const FieldStatistics own = field.shard().field_statistics(field.name());
      combined.doc_count = std::max(combined.doc_count, own.doc_count);
      length = std::floor(length + boost * static_cast<double>(own.sum_total_freq));
    }
    combined.sum_total_freq = static_cast<std::uint64_t>(std::min(length, 1e18));
    return combined;
  }

  BoostedFields fields_;
  std::string term_;
  float boost_;
  Similarity similarity_;
  TermScoring scoring_;
};

class CombinedMatcher final : public TextMatcher {
 public:
  CombinedMatcher(const BoostedFields& fields, const MatchOptions& options)
      : TextMatcher(fields[0].field, options), fields_(fields) {}

 private:
  Overlaps overlaps() const override { return Overlaps::as_paths; }

  /// With the operator `and`, all terms of a position are required, such as a word's n-grams; but one synonym is
  /// enough.
  OpenWeight word(Tokens alternatives, Scoring scoring) const override {
    const bool require_all =
        options_.require_all && std::ranges::find(alternatives, "SYNONYM", &Token::type) == alternatives.end();
    BoolClauses each;
    for (const Token& token : alternatives)
      (require_all ? each.must : each.should)
          .push_back(std::make_shared<CombinedWeight>(fields_, token.term, scoring.boost));
    return each;
  }

  const BoostedFields& fields_;
};

void check_combinable(const BoostedFields& fields) {
  for (const auto& [field, boost] : fields) {
    if (!field.is_text() || !field.ranks_terms()) {
      throw illegal_argument("Field [{}] of type [{}] does not support [combined_fields] queries", field.name(),
                             field.type().type_name());
    }
    if (boost < 1) throw illegal_argument("[combined_fields] requires field boosts to be >= 1.0");
    if (field.type().search_analyzer() != fields[0].field.type().search_analyzer()) {
      throw illegal_argument("All fields in [combined_fields] query must have the same search analyzer");
    }
    field.type().require_searchable();
  }
}

}  // namespace

QueryPtr parse_combined_fields_query(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "combined_fields");
  fields.require("fields");
  MatchOptions options{.owner = "combined_fields", .synonym_phrases = false};
  options.require_all = take_choice(fields, "operator", {"or", "and"}) == 1;
  options.minimum = MinimumShouldMatch::take(fields);
  return finish_query(fields, [text = Json(fields.require("query").as_string()), list = FieldList::take(fields),
                               options](ShardContext& shard, Scoring scoring) {
    const BoostedFields combined = list.resolve(shard);
    if (combined.empty()) return none_weight("unmapped fields");
    check_combinable(combined);
    return options.or_without_terms(CombinedMatcher(combined, options).weigh(text, scoring).close(options.minimum),
                                    scoring);
  });
}

}  // namespace troupe
