// `significant_terms` and `significant_text`. A term's score depends on its totals over all shards, in the bucket and
// in the background, so every term is merged, and every shard is asked for the background of those that are common
// enough.

#include "search/aggregations/terms/background.hpp"
#include "search/aggregations/terms/paged_merge.hpp"
#include "search/aggregations/terms/significance.hpp"
#include "search/aggregations/terms/term_sources.hpp"
#include "search/aggregations/terms/text_keys.hpp"
#include "search/aggregations/terms/value_terms.hpp"

namespace troupe::aggs {
namespace {

class SignificantCollector final : public TermsCollector {
 public:
  SignificantCollector(const Aggregation& aggregation, const TermPlan& plan, const BoundValues& values,
                       KeySourcePtr keys, const Query* background_filter)
      : TermsCollector(values.scope, aggregation, plan, std::move(keys)),
        sizes_(scope_, {}),
        background_(values, *keys_, background_filter) {}

  void collect(const Block& block) override {
    sizes_.add(block);
    TermsCollector::collect(block);
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table = TermsCollector::build(owners);
    for (const BucketId owner : owners) table.numbers.push_back(static_cast<double>(sizes_.count(owner)));
    return table;
  }

  /// The background's size comes before the frequencies.
  AggregationTable answer(const AggregationQuestion& question) override {
    if (question.kind != AggregationQuestion::Kind::background) return TermsCollector::answer(question);
    AggregationTable table{.counts = {background_.size()}};
    for (const std::string& key : question.items.front().keys) {
      table.counts.push_back(background_.frequency(key));
      checkpoint();
    }
    return table;
  }

 private:
  Buckets sizes_;
  Background background_;
};

/// A term's values are its score and its count in the background.
class SignificantResults final : public ValueTermResults {
 public:
  explicit SignificantResults(const ValueStyle& style)
      : ValueTermResults(style, "sig", "terms"), mapped_(style.kind != ValueStyle::Kind::unmapped) {}

  /// By row.
  std::vector<double> sizes;
  double background_size = 0;

 private:
  void write_head(std::uint32_t row, JsonWriter& out) const override {
    if (!mapped_) return;
    out.field("doc_count", static_cast<std::uint64_t>(sizes[row]))
        .field("bg_count", static_cast<std::uint64_t>(background_size));
  }
  void write_details(std::uint32_t bucket, JsonWriter& out) const override {
    const std::vector<double>& values = terms_[bucket].values;
    out.field("score", values[0]).field("bg_count", static_cast<std::uint64_t>(values[1]));
  }

  bool mapped_;
};

class SignificantTerms final : public Aggregation {
 public:
  explicit SignificantTerms(Definition& definition)
      : Aggregation(definition, definition.type == "significant_text" ? Shape::no_value : Shape::many_buckets),
        text_(type == "significant_text"),
        filter_(TermFilter::parse(definition.fields)) {
    JsonFields& fields = definition.fields;
    if (text_) {
      values_ = {.field = fields.require("field").as_string(), .accepted = string_values, .from_source = true};
      if (const Json* paths = fields.take("source_fields")) source_paths_ = paths->as_strings();
      drop_duplicates_ = fields.take_bool("filter_duplicate_text").value_or(false);
    } else {
      values_ = ValueSpec::parse(definition, term_values, string_values);
      if (values_.script) throw content_error("[significant_terms] unknown field [script]");
      codes_ = take_execution_hints(fields);
    }
    plan_ = {.order = BucketOrder::by_key(), .min_doc_count = 3, .exhaustive = true};
    plan_.take_thresholds(definition);
    plan_.min_doc_count = std::max<std::uint64_t>(plan_.min_doc_count, 1);
    by_score_.size = plan_.size;
    by_score_.order.criteria.front().by = BucketOrder::Criterion::By::value;
    if (const Json* query = fields.take("background_filter"))
      background_filter_ = parse_query(*query, definition.context);
    significance_ = Significance::take(definition);
    definition.needs.questions = definition.needs.every_shard = true;
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const BoundValues values(scope, *this, values_);
    if (values.kind == ValueStyle::Kind::real)
      throw illegal_argument("No support for examining floating point numerics");
    KeySourcePtr keys = text_ ? text_keys(values, source_paths_, drop_duplicates_) : value_keys(values, codes_);
    auto collector =
        std::make_unique<SignificantCollector>(*this, plan_, values, std::move(keys), background_filter_.get());
    collector->set_filter(filter_, values);
    return collector;
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<SignificantResults>(reduction.style(*this));
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      double& size = results->sizes.emplace_back();
      for (const Part& part : rows[row]) size += part.table->numbers[part.index];
    }
    std::vector<Winners> winners(rows.size(), Winners(by_score_, reduction));
    const auto script = significance_.script ? std::make_unique<VariableScript>(*significance_.script) : nullptr;
    const TermSources sources(reduction, *this, plan_, rows);
    merge_pages(reduction, *this, plan_, sources.rows(), sources.open(), [&](MergedTerms& merged) {
      const std::vector<double> background = ask_background(reduction, merged.terms);
      results->background_size = background.front();
      for (std::size_t i = 0; i < merged.terms.size(); ++i, reduction.pacer.tick(4)) {
        Term& term = merged.terms[i];
        const TermFrequencies frequencies{static_cast<double>(term.doc_count), results->sizes[merged.rows[i]],
                                          background[i + 1], background.front()};
        term.values = {significance_.score(frequencies, script.get()), frequencies.superset_freq};
        if (term.values.front() > 0) winners[merged.rows[i]].offer(std::move(term));
      }
    });
    results->fill(reduction, *this, rows, std::move(winners));
    return results;
  }

 private:
  /// The size of the background, then each term's count there.
  std::vector<double> ask_background(Reduction& reduction, const std::vector<Term>& terms) const {
    AggregationQuestion::Item item;
    for (const Term& term : terms) item.keys.push_back(term.key);
    Round round(reduction, *this, AggregationQuestion::Kind::background);
    for (const auto& [shard, part] : reduction.shards) round.add(shard, item);
    round.run();
    std::vector<double> totals(terms.size() + 1);
    for (const auto& [shard, part] : reduction.shards) {
      const std::vector<std::uint64_t>& counts = round.answer({shard, 0}).table->counts;
      for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += static_cast<double>(counts[i]);
    }
    return totals;
  }

  bool text_;
  TermFilter filter_;
  ValueSpec values_;
  std::vector<std::string> source_paths_;
  bool drop_duplicates_ = false;
  TermCodes codes_ = TermCodes::shared;
  /// How the terms are merged, and how they are ranked.
  TermPlan plan_;
  TermPlan by_score_;
  QueryPtr background_filter_;
  Significance significance_;
};

}  // namespace

AggregationPtr make_significant_terms(Definition& definition) { return make_aggregation<SignificantTerms>(definition); }

}  // namespace troupe::aggs
