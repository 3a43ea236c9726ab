#include "search/query/geo/distance.hpp"
#include "search/query/geo/geo_field.hpp"
#include "search/query/parsers.hpp"

namespace troupe {

QueryPtr parse_geo_distance_query(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "geo_distance");
  const Json* distance = fields.take("distance");
  if (distance == nullptr) throw parsing_error("geo_distance requires 'distance' to be specified");
  const double radius = parse_distance(*distance, parse_distance_unit(fields.take_string("unit").value_or("m")));
  if (!(radius > 0)) throw illegal_argument("distance must be greater than zero");
  // OpenSearch checks the type, and then measures along the arc whatever it is.
  parse_distance_type(fields.take_string("distance_type").value_or("arc"));
  const GeoValidation validation = take_geo_validation(fields);
  return std::make_shared<GeoQuery>(fields, [&](const Json& json) {
    const GeoPoint centre = read_geo_point(json, validation);
    const GeoCircle circle(centre, radius);
    return GeoRegion{circle.enclosure(), [circle](GeoPoint point) { return circle.contains(point); },
                     fmt::format("{},{} +/- {} meters", centre.lat, centre.lon, radius)};
  });
}

}  // namespace troupe
