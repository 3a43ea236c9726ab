#include <cmath>

#include "search/aggregations/buckets/ranges.hpp"
#include "search/aggregations/values/geo_source.hpp"
#include "search/query/geo/distance.hpp"

namespace troupe::aggs {
namespace {

struct DistanceFrom {
  GeoPoint origin;
  DistanceType type = DistanceType::arc;
  /// In metres.
  double unit = 1;
};

class DistanceCollector final : public RangeCollector {
 public:
  DistanceCollector(const Aggregation& aggregation, BoundValues values, std::span<const NumberRange> ranges,
                    DistanceFrom from)
      : RangeCollector(values.scope, aggregation, ranges), source_(std::move(values)), from_(from) {}

  void collect(const Block& block) override {
    const Values<GeoPoint> points = source_.read(block);
    const std::span<double> distances = distances_.take(points.size());
    Pacer pacer;
    for (std::size_t i = 0; i < points.size(); ++i, pacer.tick()) {
      const GeoPoint point = points.values[i];
      distances[i] = geo_distance(from_.type, from_.origin.lat, from_.origin.lon, point.lat, point.lon) / from_.unit;
    }
    distribute(block, {distances, points.places});
  }

 private:
  GeoSource source_;
  DistanceFrom from_;
  ValueBuffer<double> distances_;
};

class GeoDistance final : public Aggregation {
 public:
  explicit GeoDistance(Definition& definition)
      : Aggregation(definition, Shape::many_buckets),
        values_(ValueSpec::parse(definition, geo_values, geo_values)),
        given_(take_ranges(definition)) {
    JsonFields& fields = definition.fields;
    const Json* origin = nullptr;
    for (const char* key : {"origin", "center", "point", "por"}) origin = origin != nullptr ? origin : fields.take(key);
    if (origin == nullptr) throw illegal_argument("Aggregation [{}] must define an [origin].", name);
    from_ = {parse_geo_point(*origin), parse_distance_type(fields.take_string("distance_type").value_or("arc")),
             parse_distance_unit(fields.take_string("unit").value_or("m"))};
    if (!is_valid(from_.origin)) throw illegal_argument("[origin] is not a valid geo point: {}", origin->dump());
    keyed_ = fields.take_bool("keyed").value_or(false);
    for (GivenRange& range : given_) {
      const NumberRange& added =
          ranges_.emplace_back(NumberRange{range.from.is_null() ? 0 : range.from.as_double(),
                                           range.to.is_null() ? INFINITY : range.to.as_double(), &range});
      const auto text = [](WideNumber end) {
        return end == 0 || std::isinf(end) ? "*" : Json(static_cast<double>(end)).as_string();
      };
      if (!range.key) range.key = text(added.from) + '-' + text(added.to);
    }
    sort_ranges(ranges_);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<DistanceCollector>(*this, BoundValues(scope, *this, values_), ranges_, from_);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    return reduce_number_ranges(reduction, *this, rows, ranges_, keyed_, make_value_format());
  }

 private:
  ValueSpec values_;
  std::vector<GivenRange> given_;
  std::vector<NumberRange> ranges_;
  DistanceFrom from_;
  bool keyed_;
};

}  // namespace

AggregationPtr make_geo_distance(Definition& definition) { return make_aggregation<GeoDistance>(definition); }

}  // namespace troupe::aggs
