// `geo_bounds` and `geo_centroid`, from one summary of the points.

#include <cmath>

#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/metrics/compensated_sum.hpp"
#include "search/aggregations/values/geo_source.hpp"

namespace troupe::aggs {
namespace {

struct PointSummary {
  struct Extent {
    void add(const Extent& other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
    bool empty() const { return least > most; }

    double least = INFINITY;
    double most = -INFINITY;
  };

  void add(GeoPoint point) {
    ++count;
    lat_sum.add(point.lat);
    lon_sum.add(point.lon);
    lats.add({point.lat, point.lat});
    (point.lon < 0 ? west : east).add({point.lon, point.lon});
  }

  void add(const PointSummary& other) {
    count += other.count;
    lat_sum.add(other.lat_sum);
    lon_sum.add(other.lon_sum);
    lats.add(other.lats);
    west.add(other.west);
    east.add(other.east);
  }

  GeoPoint centroid() const {
    return {lat_sum.value() / static_cast<double>(count), lon_sum.value() / static_cast<double>(count)};
  }

  /// The left and right edges. With `wrap` the box crosses the date line if that makes it narrower.
  Extent longitudes(bool wrap) const {
    if (west.empty() || east.empty()) return west.empty() ? east : west;
    const bool crosses = wrap && (180 - east.least) + (180 + west.most) < east.most - west.least;
    return crosses ? Extent{east.least, west.most} : Extent{west.least, east.most};
  }

  std::uint64_t count = 0;
  CompensatedSum lat_sum;
  CompensatedSum lon_sum;
  Extent lats;
  /// The longitudes of each hemisphere.
  Extent west;
  Extent east;
};

class PointCollector final : public Collector {
 public:
  explicit PointCollector(BoundValues values) : source_(std::move(values)) {}

  void collect(const Block& block) override {
    grow(summaries_, block.owner_limit());
    const Values<GeoPoint> points = source_.read(block);
    for (std::size_t i = 0; i < points.size(); ++i) summaries_[block.owner_at(points.place(i))].add(points.values[i]);
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    for (const BucketId owner : owners) {
      append_fixed(table.sketches.emplace_back(), owner < summaries_.size() ? summaries_[owner] : PointSummary());
    }
    return table;
  }

 private:
  GeoSource source_;
  std::vector<PointSummary> summaries_;
};

class PointResults final : public Results {
 public:
  PointResults(std::string type, std::size_t row_count, bool wrap)
      : Results(std::move(type)), rows(row_count), wrap_(wrap) {}

  void write(std::uint32_t row, Output& out) const override {
    const PointSummary& points = rows[row];
    const auto write_point = [&](std::string_view name, GeoPoint point) {
      out.json.begin_object(name).field("lat", point.lat).field("lon", point.lon).end_object();
    };
    if (type == "geo_centroid") {
      if (points.count != 0) write_point("location", points.centroid());
      out.json.field("count", points.count);
    } else if (points.count != 0) {
      out.json.begin_object("bounds");
      write_point("top_left", {points.lats.most, points.longitudes(wrap_).least});
      write_point("bottom_right", {points.lats.least, points.longitudes(wrap_).most});
      out.json.end_object();
    }
  }

  double value(std::uint32_t row, std::string_view property) const override {
    const PointSummary& points = rows[row];
    if (type == "geo_centroid") {
      if (property == "count") return static_cast<double>(points.count);
      if (property == "lat" || property == "lon")
        return property == "lat" ? points.centroid().lat : points.centroid().lon;
    } else {
      if (property == "top" || property == "bottom") return property == "top" ? points.lats.most : points.lats.least;
      if (property == "left") return points.longitudes(wrap_).least;
      if (property == "right") return points.longitudes(wrap_).most;
    }
    return Results::value(row, property);
  }

  bool has_many_values() const override { return true; }

  std::vector<PointSummary> rows;

 private:
  bool wrap_;
};

class GeoMetric final : public Aggregation {
 public:
  explicit GeoMetric(Definition& definition)
      : Aggregation(definition, Shape::no_value),
        values_(ValueSpec::parse(definition, geo_values, geo_values)),
        wrap_(type == "geo_bounds" && definition.fields.take_bool("wrap_longitude").value_or(true)) {}

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<PointCollector>(BoundValues(scope, *this, values_));
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<PointResults>(type, rows.size(), wrap_);
    for (std::uint32_t row = 0; row < rows.size(); ++row, reduction.pacer.tick()) {
      for (const Part& part : rows[row])
        results->rows[row].add(load<PointSummary>(part.table->sketches[part.index].data()));
    }
    return results;
  }

 private:
  ValueSpec values_;
  bool wrap_;
};

}  // namespace

AggregationPtr make_geo_metric(Definition& definition) { return make_aggregation<GeoMetric>(definition); }

}  // namespace troupe::aggs
