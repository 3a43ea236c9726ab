#include "search/query/geo/box_sides.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/number_text.hpp"
#include "search/query/geo/geo_field.hpp"

namespace troupe {
namespace {

/// "BBOX (left, right, top, bottom)".
BoxSides read_wkt_box(const std::string& text) {
  const std::vector<std::string> parts =
      absl::StrSplit(absl::AsciiStrToUpper(text), absl::ByAnyChar("(), "), absl::SkipEmpty());
  if (parts.size() != 5 || parts[0] != "BBOX") throw parse_error("failed to parse WKT bounding box [{}]", text);
  const auto side = [&](std::size_t place) { return parse_number<double>(parts[place]).value_or(NAN); };
  return {side(3), side(4), side(1), side(2)};
}

/// A geohash stands for that corner of its cell.
void take_box_corner(JsonFields& fields, std::string_view key, bool top, bool right, BoxSides& box) {
  const Json* json = fields.take(key);
  if (json == nullptr) return;
  GeoPoint point = parse_geo_point(*json);
  if (json->is_string() && json->string().find_first_of(",(") == std::string::npos) {
    const GeohashCell cell = decode_geohash(json->string());
    point = {(top ? cell.north_east : cell.south_west).lat, (right ? cell.north_east : cell.south_west).lon};
  }
  (top ? box.top : box.bottom) = point.lat;
  (right ? box.right : box.left) = point.lon;
}

}  // namespace

BoxSides read_box_sides(const Json& json, std::string_view owner) {
  JsonFields fields(json, owner);
  BoxSides box{fields.take_double("top").value_or(NAN), fields.take_double("bottom").value_or(NAN),
               fields.take_double("left").value_or(NAN), fields.take_double("right").value_or(NAN)};
  if (const auto wkt = fields.take_string("wkt")) box = read_wkt_box(*wkt);
  take_box_corner(fields, "top_left", true, false, box);
  take_box_corner(fields, "top_right", true, true, box);
  take_box_corner(fields, "bottom_left", false, false, box);
  take_box_corner(fields, "bottom_right", false, true, box);
  refuse_leftover(fields);
  if (!std::isfinite(box.top + box.bottom + box.left + box.right))
    throw illegal_argument("[{}] requires all four sides of the box", owner);
  return box;
}

}  // namespace troupe
