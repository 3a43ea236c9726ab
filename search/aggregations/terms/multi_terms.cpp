#include "search/aggregations/terms/value_terms.hpp"
#include "search/aggregations/values/tuple_keys.hpp"

namespace troupe::aggs {
namespace {

class MultiTermsResults final : public TermResults {
 public:
  explicit MultiTermsResults(Exactness exactness) : TermResults("multi_terms"), exactness_(exactness) {}

  void add_part(const ValueStyle& style) { parts_.emplace_back(style.kind, make_value_format(style.format)); }

  Json key(std::uint32_t bucket) const override {
    Json key = Json::array();
    std::string_view rest = terms_[bucket].key;
    for (const auto& [kind, format] : parts_) key.push_back(format_key(*take_key_part(rest, {}), kind, *format));
    return key;
  }

  std::string label(std::uint32_t bucket) const override { return joined(key(bucket)); }

 private:
  static std::string joined(const Json& key) {
    std::string text;
    for (const Json& part : key.items()) text += part.as_string() + '|';
    text.pop_back();
    return text;
  }

  void write_head(std::uint32_t row, JsonWriter& out) const override { exactness_.write_head(other_docs_[row], out); }
  void write_details(std::uint32_t /*bucket*/, JsonWriter& out) const override { exactness_.write_details(out); }

  void write_key(std::uint32_t bucket, JsonWriter& out) const override {
    const Json parts = key(bucket);
    out.field("key", parts).field("key_as_string", joined(parts));
  }

  Exactness exactness_;
  std::vector<std::pair<ValueStyle::Kind, ValueFormatPtr>> parts_;
};

class MultiTerms final : public Aggregation {
 public:
  explicit MultiTerms(Definition& definition) : Aggregation(definition, Shape::many_buckets) {
    definition.needs.questions = true;
    JsonFields& fields = definition.fields;
    const Json::Array& sources = fields.require("terms").items();
    check_tuple_size(definition, sources.size());
    for (const Json& source : paced(sources, 64)) {
      JsonFields source_fields(source, "multi_terms.terms");
      Source& added = sources_.emplace_back();
      added.values = ValueSpec::parse(definition, source_fields, term_values, string_values);
      added.values.time_zone = take_time_zone(source_fields);
      if (const Json* exclude = source_fields.take("exclude")) added.excluded = exclude->items();
      source_fields.finish();
    }
    if (sources_.size() < 2) {
      throw content_error("[multi_terms] failed to parse field [terms]")
          .caused_by(illegal_argument("multi term aggregation must has at least 2 terms. Found [{}] in [{}]",
                                      sources_.size(), name));
    }
    plan_.take_thresholds(definition);
    if (const Json* order = fields.take("order")) plan_.order = BucketOrder::parse(*order, children);
    show_errors_ = fields.take_bool("show_term_doc_count_error").value_or(false);
    codes_ = take_execution_hints(fields);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    std::vector<TuplePart> parts;
    for (const Source& source : paced(sources_, 64)) {
      const BoundValues values(scope, *this, source.values);
      TuplePart& part = parts.emplace_back(TuplePart{value_keys(values, codes_)});
      part.excluded = codes_of(source.excluded, values, *part.keys);
    }
    return std::make_unique<TermsCollector>(scope, *this, plan_, tuple_keys(std::move(parts)));
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<MultiTermsResults>(Exactness(reduction, show_errors_));
    for (std::size_t i = 0; i < sources_.size(); ++i) results->add_part(reduction.style(*this, i));
    results->fill(reduction, *this, rows, find_winners(reduction, *this, plan_, rows));
    return results;
  }

 private:
  struct Source {
    ValueSpec values;
    Json::Array excluded;
  };

  std::vector<Source> sources_;
  TermPlan plan_;
  bool show_errors_ = false;
  TermCodes codes_ = TermCodes::shared;
};

}  // namespace

AggregationPtr make_multi_terms(Definition& definition) { return make_aggregation<MultiTerms>(definition); }

}  // namespace troupe::aggs
