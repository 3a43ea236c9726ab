#include "base/number_text.hpp"
#include "search/query/geo/box_sides.hpp"
#include "search/query/geo/geo_field.hpp"
#include "search/query/parsers.hpp"

namespace troupe {
namespace {

GeoRegion read_bounding_box(const Json& json, GeoValidation validation) {
  const BoxSides box = read_box_sides(json, "geo_bounding_box");
  if (validation != GeoValidation::ignore_malformed && box.top < box.bottom) {
    throw illegal_argument("top is below bottom corner: {} vs. {}", java_text(box.top), java_text(box.bottom));
  }
  const GeoPoint north_west = read_geo_point(Json::array({box.left, box.top}), validation);
  const GeoPoint south_east = read_geo_point(Json::array({box.right, box.bottom}), validation);
  const bool all_around = box.right - box.left >= 360;
  return box_region(south_east.lat, north_west.lat, all_around ? -180 : north_west.lon,
                    all_around ? 180 : south_east.lon);
}

}  // namespace

QueryPtr parse_geo_bounding_box_query(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "geo_bounding_box");
  const GeoValidation validation = take_geo_validation(fields);
  // Only a hint at how to find the points.
  take_choice(fields, "type", {"memory", "indexed"});
  return std::make_shared<GeoQuery>(fields, [&](const Json& json) { return read_bounding_box(json, validation); });
}

}  // namespace troupe
