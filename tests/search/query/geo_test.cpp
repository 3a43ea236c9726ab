#include <gtest/gtest.h>

#include "search/query/geo/circle.hpp"
#include "search/query/geo/distance.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

TEST(GeoCircle, HoldsThePointsWithinItsRadiusAndEnclosesThem) {
  test::Random random(1);
  const auto within = [&](double reach) { return std::uniform_real_distribution(-reach, reach)(random.engine); };
  for (int round = 0; round < 20'000; ++round) {
    const GeoPoint centre{random.chance(0.05) ? 90 : within(90), within(180)};
    const double reach = std::pow(10, random.between(-7, 2)) * 2;
    const GeoPoint point = decode_geo_point(encode_geo_point(
        {std::clamp(centre.lat + within(reach), -90.0, 90.0), std::remainder(centre.lon + within(reach), 360)}));
    const double distance = geo_distance(DistanceType::arc, centre.lat, centre.lon, point.lat, point.lon);
    const double radius = distance * random.pick<double>({0.3, 0.99, 1 - 1e-12, 1, 1 + 1e-12, 1.01, 3});
    const GeoCircle circle(centre, radius);
    ASSERT_EQ(circle.contains(point), distance <= radius) << round;
    const GeoBox box = circle.enclosure();
    ASSERT_TRUE(distance > radius || (box.has_longitude(point.lon) && box.band().contains(encode_geo_point(point))))
        << round;
  }
}

}  // namespace
}  // namespace troupe
