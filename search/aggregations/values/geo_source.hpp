#pragma once

#include <optional>

#include "index/mapping/values/geo_point.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {

/// The points of documents, after `missing`.
class GeoSource {
 public:
  explicit GeoSource(BoundValues values) : bound(std::move(values)) {
    if (bound.missing.is_null()) return;
    missing_ = parse_geo_point(bound.missing);
    if (!is_valid(*missing_)) throw illegal_argument("[missing] is not a valid geo point: {}", bound.missing.dump());
  }
  GeoSource(const GeoSource&) = delete;
  GeoSource& operator=(const GeoSource&) = delete;

  Values<GeoPoint> read(const Block& block) {
    const Values<std::int64_t> stored = reader_.read(block);
    const Values<GeoPoint> points{decoded_.take(stored.size()), stored.places};
    for (std::size_t i = 0; i < stored.size(); ++i) points.values[i] = decode_geo_point(stored.values[i]);
    return missing_ ? filled_.with_missing(points, block, *missing_) : points;
  }

  const BoundValues bound;

 private:
  ColumnReader reader_{bound};
  std::optional<GeoPoint> missing_;
  ValueBuffer<GeoPoint> decoded_;
  ValueBuffer<GeoPoint> filled_;
};

}  // namespace troupe::aggs
