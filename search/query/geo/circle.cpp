#include "search/query/geo/circle.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "search/query/geo/distance.hpp"

namespace troupe {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

}  // namespace

ValueBounds GeoBox::band() const {
  const auto start = [](double lat) { return encode_latitude(std::clamp(lat, -90.0, 90.0)) * (std::int64_t{1} << 32); };
  return {start(south), start(north) + UINT32_MAX};
}

GeoCircle::GeoCircle(GeoPoint centre, double radius)
    : centre_(centre),
      radius_(radius),
      sine_(std::sin(centre.lat * radians_per_degree)),
      cosine_(std::cos(centre.lat * radians_per_degree)) {
  const double rim = 1 - std::cos(std::min(radius / earth_radius_meters, std::numbers::pi));
  const double rounding = rim * 1e-9 + 1e-14;
  inner_ = rim - rounding;
  outer_ = rim + rounding;
}

GeoBox GeoCircle::enclosure() const {
  // A metre more covers the rounding of short distances.
  const double angle = (radius_ + 1) / earth_radius_meters;
  GeoBox box{centre_.lat - angle / radians_per_degree, centre_.lat + angle / radians_per_degree};
  if (box.south <= -90 || box.north >= 90) return box;
  const double across = std::asin(std::min(1.0, std::sin(angle) / cosine_)) / radians_per_degree;
  box.west = std::remainder(centre_.lon - across, 360);
  box.east = std::remainder(centre_.lon + across, 360);
  return box;
}

bool GeoCircle::contains(GeoPoint point) const {
  // The haversine formula, with each cosine between two of its Taylor polynomials.
  const double up = (point.lat - centre_.lat) * radians_per_degree;
  const double apart = std::fabs(point.lon - centre_.lon);
  const double aside = std::min(apart, 360 - apart) * radians_per_degree;
  const double along = up * up / 2;
  const double across = aside * aside / 2;
  const double tangent = cosine_ - sine_ * up;
  if (along + cosine_ * (tangent + along) * across < inner_) return true;
  const auto at_least = [](double half_square) { return half_square * (1 - half_square / 6); };
  if (at_least(along) + cosine_ * std::max(0.0, tangent - along) * at_least(across) > outer_) return false;
  return geo_distance(DistanceType::arc, centre_.lat, centre_.lon, point.lat, point.lon) <= radius_;
}

}  // namespace troupe
