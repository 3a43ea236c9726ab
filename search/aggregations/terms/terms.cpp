#include "search/aggregations/terms/value_terms.hpp"

namespace troupe::aggs {
namespace {

class TermsResults final : public ValueTermResults {
 public:
  TermsResults(const ValueStyle& style, Exactness exactness)
      : ValueTermResults(style, "", "terms"), exactness_(exactness) {}

 private:
  void write_head(std::uint32_t row, JsonWriter& out) const override { exactness_.write_head(other_docs_[row], out); }
  void write_details(std::uint32_t /*bucket*/, JsonWriter& out) const override { exactness_.write_details(out); }

  Exactness exactness_;
};

/// `terms`, and `rare_terms`, which is another plan for the same keys.
class Terms final : public Aggregation {
 public:
  explicit Terms(Definition& definition)
      : Aggregation(definition, Shape::many_buckets),
        values_(ValueSpec::parse(definition, term_values, string_values)),
        filter_(TermFilter::parse(definition.fields)),
        rare_(type == "rare_terms") {
    definition.needs.questions = true;
    JsonFields& fields = definition.fields;
    if (rare_) {
      take_rarity(fields);
      return;
    }
    plan_.take_thresholds(definition);
    if (const Json* order = fields.take("order")) plan_.order = BucketOrder::parse(*order, children);
    show_errors_ = fields.take_bool("show_term_doc_count_error").value_or(false);
    codes_ = take_execution_hints(fields);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const BoundValues values(scope, *this, values_);
    if (rare_ && values.kind == ValueStyle::Kind::real) {
      throw illegal_argument("RareTerms aggregation does not support floating point fields.");
    }
    auto collector = std::make_unique<TermsCollector>(scope, *this, plan_, value_keys(values, codes_), filter_.given());
    collector->set_filter(filter_, values);
    return collector;
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    const ValueStyle style = reduction.style(*this);
    auto results = rare_ ? std::make_unique<ValueTermResults>(style, "", "rareterms")
                         : std::make_unique<TermsResults>(style, Exactness(reduction, show_errors_));
    results->fill(reduction, *this, rows, find_winners(reduction, *this, plan_, rows));
    return results;
  }

 private:
  void take_rarity(JsonFields& fields) {
    const std::int64_t most = fields.take_long("max_doc_count").value_or(1);
    if (most <= 0) throw illegal_argument("[max_doc_count] must be greater than 0. Found [{}] in [{}]", most, name);
    if (most > 100) throw illegal_argument("[max_doc_count] must be smaller than 100. Found [{}] in [{}]", most, name);
    // It sizes OpenSearch's filter of common terms. Exact counts meet any precision.
    if (fields.take_double("precision").value_or(1) < 0.00001)
      throw illegal_argument("[precision] must be greater than 0.00001");
    plan_ = {
        .order = BucketOrder::by_count(false), .size = INT32_MAX, .max_doc_count = static_cast<std::uint64_t>(most)};
  }

  ValueSpec values_;
  TermFilter filter_;
  TermPlan plan_;
  bool rare_;
  bool show_errors_ = false;
  TermCodes codes_ = TermCodes::shared;
};

}  // namespace

AggregationPtr make_terms(Definition& definition) { return make_aggregation<Terms>(definition); }

}  // namespace troupe::aggs
