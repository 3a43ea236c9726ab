#pragma once

#include "index/codec/value_bounds.hpp"
#include "index/mapping/values/geo_point.hpp"

namespace troupe {

/// In degrees. If `west` is greater than `east`, it spans the date line.
struct GeoBox {
  bool has_longitude(double lon) const {
    return west <= east ? west <= lon && lon <= east : west <= lon || lon <= east;
  }
  /// The column values of the points at its latitudes.
  ValueBounds band() const;

  double south = -90;
  double north = 90;
  double west = -180;
  double east = 180;
};

/// The points within some metres of a centre, along the arc.
class GeoCircle {
 public:
  GeoCircle(GeoPoint centre, double radius);

  GeoBox enclosure() const;
  /// As `geo_distance` tells, which it asks only about points near the rim.
  bool contains(GeoPoint point) const;

 private:
  GeoPoint centre_;
  double radius_;
  double sine_;
  double cosine_;
  /// One minus the cosine of the angle from the centre: below the first a point is inside, above the second outside.
  double inner_;
  double outer_;
};

}  // namespace troupe
