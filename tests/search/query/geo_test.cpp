#include <gtest/gtest.h>

#include "search/query/geo/circle.hpp"
#include "search/query/geo/distance.hpp"
#include "tests/search/query/searchable.hpp"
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

TEST(GeoBox, FindsThePointsOnItsEdgesAndAcrossTheDateLine) {
  test::Random random(2);
  Searchable index(R"({"properties": {"at": {"type": "geo_point"}}})");
  std::vector<double> longitudes(200);
  for (double& lon : longitudes) {
    const auto beside = random.pick<std::int64_t>({INT32_MIN, -1'000'000'000, 0, 77'777'777});
    lon = decode_longitude(static_cast<std::int32_t>(beside + random.between(-9, 9)));
    index.add(Json::object({{"at", Json::array({lon, 0})}}).dump());
  }
  for (int round = 0; round < 200; ++round) {
    const GeoBox box{-1, 1, random.pick(longitudes), random.pick(longitudes)};
    if (box.west == box.east) continue;
    const Json edges = Json::object({{"top", 1}, {"bottom", -1}, {"left", box.west}, {"right", box.east}});
    const auto found = index.scores(Json::object({{"geo_bounding_box", Json::object({{"at", edges}})}}));
    for (std::size_t n = 0; n < longitudes.size(); ++n)
      ASSERT_EQ(found.contains(std::to_string(n)), box.has_longitude(longitudes[n])) << edges.dump() << longitudes[n];
  }
}

}  // namespace
}  // namespace troupe
