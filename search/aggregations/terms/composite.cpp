// A page of `composite` is the first tuples in key order, after those of the page before.

#include <algorithm>

#include "base/one_or_many.hpp"
#include "search/aggregations/buckets/binning.hpp"
#include "search/aggregations/terms/geo_cells.hpp"
#include "search/aggregations/terms/terms_collector.hpp"
#include "search/aggregations/terms/winners.hpp"
#include "search/aggregations/values/tuple_keys.hpp"

namespace troupe::aggs {
namespace {

struct CompositeSource {
  CompositeSource(Definition& definition, const JsonMember& named) : name(named.key) {
    if (named.value.members().size() != 1)
      throw parsing_error("[composite] source [{}] must have exactly one type", name);
    const auto& [kind, body] = named.value.members().front();
    JsonFields fields(body, kind);
    if (kind == "terms") {
      values = ValueSpec::parse(definition, fields, term_values, string_values);
    } else if (kind == "histogram" || kind == "date_histogram") {
      values = ValueSpec::parse(definition, fields, numeric_values, kind == "histogram" ? number_values : date_values);
      binning = Binning::parse(fields, kind != "histogram", values);
    } else if (kind == "geotile_grid") {
      values = ValueSpec::parse(definition, fields, geo_values, geo_values);
      cells = GeoCells::parse(fields, true);
    } else {
      throw parsing_error("invalid source type: {}", kind);
    }
    const std::string direction = fields.take_string("order").value_or("asc");
    order.descending = direction == "desc" || direction == "DESC";
    if (!order.descending && direction != "asc" && direction != "ASC")
      throw illegal_argument("Unknown SortOrder [{}]", direction);
    missing_bucket = fields.take_bool("missing_bucket").value_or(false);
    const std::string missing = fields.take_string("missing_order").value_or("default");
    if (missing != "default" && missing != "first" && missing != "last")
      throw illegal_argument("Unknown missing_order [{}]", missing);
    if (missing != "default" && !missing_bucket) throw illegal_argument("missing_order require missing_bucket is true");
    order.absent_first = missing == "default" ? !order.descending : missing == "first";
    fields.finish();
  }

  KeySourcePtr keys(const BoundValues& bound) const {
    if (binning) return std::make_unique<BinKeys>(bound, *binning);
    return cells ? cells->keys(bound) : value_keys(bound, TermCodes::sorted);
  }

  std::optional<std::string> parse_after(const Json& after, const BoundValues& bound) const {
    if (after.is_null()) return std::nullopt;
    if (cells) return cells->tile_key(after.as_string());
    if (bound.kind == ValueStyle::Kind::unmapped) return number_key(0);
    if (!bound.numeric() && !after.is_string())
      throw illegal_argument("invalid value, expected string, got [{}]", after.dump());
    if (binning && !binning->dates && !values.format) return number_key(after.as_double());
    return parse_key(bound, bound.type == date_values && values.format ? Json(after.as_string()) : after);
  }

  /// Dates are plain numbers unless the source has a `format`.
  Json show(std::string_view key, ValueStyle::Kind kind, const ValueFormat& format) const {
    if (cells) return cells->name(key);
    if (binning) kind = binning->dates ? ValueStyle::Kind::integer : ValueStyle::Kind::real;
    const bool plain = !values.format && (binning || format.spec().kind == ValueFormatSpec::Kind::date);
    return plain ? plain_key(key, kind) : format_key(key, kind, format);
  }

  std::string name;
  ValueSpec values;
  std::optional<Binning> binning;
  std::optional<GeoCells> cells;
  PartOrder order;
  bool missing_bucket;
};

class CompositeResults final : public TermResults {
 public:
  CompositeResults(const Reduction& reduction, const Aggregation& aggregation, std::span<const CompositeSource> sources)
      : TermResults("composite"), sources_(sources) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const ValueStyle style = reduction.style(aggregation, i);
      styles_.emplace_back(style.kind, make_value_format(style.format));
    }
  }

  Json key(std::uint32_t bucket) const override {
    Json key = Json::object();
    std::string_view rest = terms_[bucket].key;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const std::optional<std::string> part = take_key_part(rest, sources_[i].order);
      key.members().push_back(
          {sources_[i].name, part ? sources_[i].show(*part, styles_[i].first, *styles_[i].second) : Json()});
    }
    return key;
  }

  std::string label(std::uint32_t bucket) const override {
    const Json parts = key(bucket);
    std::string text;
    for (const auto& [name, part] : parts.members()) {
      text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, part.is_null() ? "null" : part.as_string());
    }
    return '{' + text + '}';
  }

 private:
  // The next page follows the last bucket that was found, whichever of them pipelines show.
  void write_head(std::uint32_t row, JsonWriter& out) const override {
    if (ends_[row] != (row == 0 ? 0 : ends_[row - 1])) out.field("after_key", key(ends_[row] - 1));
  }
  void write_key(std::uint32_t bucket, JsonWriter& out) const override { out.field("key", key(bucket)); }

  std::span<const CompositeSource> sources_;
  std::vector<std::pair<ValueStyle::Kind, ValueFormatPtr>> styles_;
};

class Composite final : public Aggregation {
 public:
  explicit Composite(Definition& definition) : Aggregation(definition, Shape::many_buckets) {
    definition.needs.questions = true;
    for (const Definition* above = definition.parent; above != nullptr; above = above->parent) {
      if (above->type == "filter" || above->type == "nested" || above->type == "reverse_nested") continue;
      throw illegal_argument("[composite] aggregation cannot be used with a parent aggregation of type: [{}]",
                             above->type);
    }
    take_sources(definition);
    plan_ = {.order = BucketOrder::by_key(), .size = take_positive(definition, "size", 10)};
    const std::uint64_t limit = max_buckets(definition.context.cluster_settings());
    if (plan_.size > limit) throw too_many_buckets(limit, plan_.size);
    if (const Json* after = definition.fields.take("after")) after_ = key_values(*after);
    // A transform asks for the groups that it names.
    if (const Json* only = definition.needs.internal ? definition.fields.take("only") : nullptr) {
      for (const Json& key : only->items()) only_.push_back(key_values(key));
    }
  }

  CollectorPtr bind(ShardScope& scope) const override {
    std::vector<TuplePart> parts;
    TupleKey after;
    std::vector<TupleKey> only(only_.size());
    for (const CompositeSource& source : paced(sources_, 64)) {
      const BoundValues values(scope, *this, source.values);
      if (!after_.empty()) after.push_back(source.parse_after(after_[parts.size()], values));
      for (std::size_t i = 0; i < only.size(); ++i, checkpoint())
        only[i].push_back(source.parse_after(only_[i][parts.size()], values));
      parts.push_back({source.keys(values), source.order, source.missing_bucket});
    }
    KeySourcePtr keys = only.empty() ? leading_tuple_keys(std::move(parts), after, plan_.size)
                                     : listed_tuple_keys(std::move(parts), only);
    return std::make_unique<TermsCollector>(scope, *this, plan_, std::move(keys));
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<CompositeResults>(reduction, *this, sources_);
    results->fill(reduction, *this, rows, find_winners(reduction, *this, plan_, rows));
    return results;
  }

 private:
  void take_sources(Definition& definition) {
    const Json* sources = definition.fields.take("sources");
    if (sources == nullptr) throw illegal_argument("Required [sources]");
    check_tuple_size(definition, one_or_many(*sources).size());
    for (const Json& source : one_or_many(*sources)) {
      if (source.members().size() != 1) throw parsing_error("[composite] each of [sources] must have exactly one name");
      const JsonMember& named = source.members().front();
      if (std::ranges::find(sources_, named.key, &CompositeSource::name) != sources_.end()) {
        throw illegal_argument("Composite source names must be unique, found duplicates: [{}]", named.key);
      }
      sources_.emplace_back(definition, named);
      checkpoint();
    }
    if (sources_.empty()) throw illegal_argument("Composite [sources] cannot be null or empty");
  }

  /// By source.
  Json::Array key_values(const Json& after) const {
    if (after.members().size() != sources_.size()) {
      throw illegal_argument("[after] has {} value(s) but [sources] has {}", after.members().size(), sources_.size());
    }
    Json::Array values;
    for (const CompositeSource& source : sources_) {
      const Json* value = after.find(source.name);
      if (value == nullptr) throw illegal_argument("Missing value for [after.{}]", source.name);
      if (value->is_null() && !source.missing_bucket) {
        throw illegal_argument("Invalid value for [after.{}], expected comparable, got [null]", source.name);
      }
      values.push_back(*value);
    }
    return values;
  }

  std::vector<CompositeSource> sources_;
  /// By source; empty on the first page.
  Json::Array after_;
  std::vector<Json::Array> only_;
  TermPlan plan_;
};

}  // namespace

AggregationPtr make_composite(Definition& definition) { return make_aggregation<Composite>(definition); }

}  // namespace troupe::aggs
