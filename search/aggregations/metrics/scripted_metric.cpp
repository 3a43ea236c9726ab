#include <cmath>

#include "search/aggregations/framework/collector.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/script/metric_states.hpp"

namespace troupe::aggs {
namespace {

/// A row of its table has one sketch: what `combine_script` gave, packed.
class ScriptedMetricCollector final : public Collector {
 public:
  ScriptedMetricCollector(const MetricScripts& scripts, ShardContext& shard) : states_(scripts, shard) {}

  void collect(const Block& block) override {
    const std::span<const DocId> docs = block.docs();
    for (std::uint32_t place = 0; place < docs.size(); ++place)
      states_.map(block.owner_at(place), block.segment(), docs[place], block.score(docs[place]));
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    for (const BucketId owner : owners) table.sketches.push_back(states_.combine(owner));
    return table;
  }

 private:
  MetricStates states_;
};

class ScriptedMetricResults final : public Results {
 public:
  explicit ScriptedMetricResults(Json::Array values) : Results("scripted_metric"), values_(std::move(values)) {}

  void write(std::uint32_t row, Output& out) const override { out.json.field("value", values_[row]); }

  double value(std::uint32_t row, std::string_view property) const override {
    if (!property.empty() && property != "value") return Results::value(row, property);
    const Json& result = values_[row];
    if (result.is_null()) return NAN;
    if (result.is_number()) return result.as_double();
    throw illegal_argument("buckets_path must reference a number, but a scripted_metric gave [{}]",
                           result.token_name());
  }

 private:
  Json::Array values_;
};

class ScriptedMetric final : public Aggregation {
 public:
  explicit ScriptedMetric(Definition& definition)
      : Aggregation(definition, Shape::no_value),
        scripts_{take_script(definition, "init_script", ScriptUse::metric_state),
                 require_script(definition, "map_script", ScriptUse::metric_map),
                 require_script(definition, "combine_script", ScriptUse::metric_state),
                 require_script(definition, "reduce_script", ScriptUse::metric_reduce)} {
    definition.needs.scores |= scripts_.map.needs_scores();
    // `reduce_script` sees a state of each.
    definition.needs.every_shard = true;
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<ScriptedMetricCollector>(scripts_, scope.shard);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    MetricReducer reducer(scripts_.reduce);
    Json::Array values;
    for (std::uint32_t row = 0; row < rows.size(); ++row, reduction.pacer.tick(16)) {
      std::vector<std::string_view> states;
      for (const Part& part : rows[row]) states.emplace_back(part.table->sketches[part.index]);
      values.push_back(reducer.reduce(states));
    }
    return std::make_unique<ScriptedMetricResults>(std::move(values));
  }

 private:
  /// With the aggregation's `params` beside its own.
  static std::optional<Script> take_script(Definition& definition, std::string_view key, ScriptUse use) {
    const Json* given = definition.fields.take(key);
    if (given == nullptr) return std::nullopt;
    Json script = given->is_string() ? Json::object({{"source", *given}}) : *given;
    if (const Json* shared = definition.fields.take("params")) {
      Json& own = script["params"];
      if (own.is_null()) own = Json::object();
      Json::Object all = own.members();
      for (const JsonMember& member : shared->members()) {
        if (own.find(member.key) != nullptr)
          throw illegal_argument("Parameter name \"{}\" used in both aggregation and script parameters", member.key);
        all.push_back(member);
      }
      own = std::move(all);
    }
    return Script::parse(script, definition.context, use);
  }

  static Script require_script(Definition& definition, std::string_view key, ScriptUse use) {
    definition.fields.require(key);
    return take_script(definition, key, use).value();
  }

  MetricScripts scripts_;
};

}  // namespace

AggregationPtr make_scripted_metric(Definition& definition) { return make_aggregation<ScriptedMetric>(definition); }

}  // namespace troupe::aggs
