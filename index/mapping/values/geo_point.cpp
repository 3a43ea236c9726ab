#include "index/mapping/values/geo_point.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

constexpr std::string_view geohash_digits = "0123456789bcdefghjkmnpqrstuvwxyz";
constexpr int max_geohash_length = 12;

std::int32_t quantize_degrees(double degrees, double span) {
  return static_cast<std::int32_t>(
      std::clamp<double>(std::floor(degrees / (span / 4294967296.0)), INT32_MIN, INT32_MAX));
}

double parse_coordinate(const Json& value, std::string_view what) {
  if (value.is_number()) return value.as_double();
  const auto number =
      value.is_string() ? parse_number<double>(std::string(absl::StripAsciiWhitespace(value.string()))) : std::nullopt;
  if (!number) throw parse_error("{} must be a number", what);
  return *number;
}

/// Two coordinates, and perhaps a height.
GeoPoint point_of(const Json::Array& parts, bool lat_first, bool ignore_z_value) {
  if (parts.size() < 2 || parts.size() > 3) {
    throw parse_error("failed to parse a point: expected 2 or 3 coordinates but found [{}]", parts.size());
  }
  if (parts.size() == 3 && !ignore_z_value) {
    throw parse_error("Exception parsing coordinates: found Z value [{}] but [ignore_z_value] parameter is [false]",
                      parts[2].as_string());
  }
  return {parse_coordinate(parts[lat_first ? 0 : 1], "latitude"),
          parse_coordinate(parts[lat_first ? 1 : 0], "longitude")};
}

GeoPoint parse_point_text(const std::string& text, bool ignore_z_value) {
  const auto split = [](std::string_view list, char separator) {
    const std::vector<std::string> parts = split_list(list, separator);
    return Json::Array(parts.begin(), parts.end());
  };
  if (absl::StartsWithIgnoreCase(absl::StripLeadingAsciiWhitespace(text), "point")) {
    const std::size_t open = text.find('(');
    const std::size_t close = text.rfind(')');
    if (close == std::string::npos || open > close) throw parse_error("Invalid WKT format");
    return point_of(split(std::string_view(text).substr(open + 1, close - open - 1), ' '), false, ignore_z_value);
  }
  if (text.find(',') != std::string::npos) return point_of(split(text, ','), true, ignore_z_value);
  return decode_geohash(text).south_west;
}

struct DistanceUnit {
  std::string_view symbol;
  std::string_view name;
  double metres;
};

/// A unit comes before those that are its ending.
constexpr auto distance_units = std::to_array<DistanceUnit>({{"in", "inch", 0.0254},
                                                             {"yd", "yards", 0.9144},
                                                             {"ft", "feet", 0.3048},
                                                             {"km", "kilometers", 1000},
                                                             {"NM", "nmi", 1852},
                                                             {"nmi", "nauticalmiles", 1852},
                                                             {"mm", "millimeters", 0.001},
                                                             {"cm", "centimeters", 0.01},
                                                             {"mi", "miles", 1609.344},
                                                             {"m", "meters", 1}});

}  // namespace

std::int32_t encode_latitude(double lat) { return quantize_degrees(lat, 180); }
std::int32_t encode_longitude(double lon) { return quantize_degrees(lon, 360); }

std::int64_t encode_geo_point(GeoPoint point) {
  return std::int64_t{encode_latitude(point.lat)} << 32 | static_cast<std::uint32_t>(encode_longitude(point.lon));
}

GeoPoint parse_geo_point(const Json& value, bool ignore_z_value) {
  if (value.is_string()) return parse_point_text(value.string(), ignore_z_value);
  if (value.is_array()) return point_of(value.items(), false, ignore_z_value);
  if (!value.is_object()) throw parse_error("geo_point expected");
  const std::size_t size = value.members().size();
  if (const Json* hash = value.find("geohash"); hash != nullptr && size == 1)
    return decode_geohash(hash->as_string()).south_west;
  if (const Json* coordinates = value.find("coordinates"); coordinates != nullptr && size == 2) {
    const Json* type = value.find("type");
    if (type == nullptr || !absl::EqualsIgnoreCase(type->as_string(), "point")) throw parse_error("type must be Point");
    if (!coordinates->is_array()) throw parse_error("coordinates must be an array");
    return point_of(coordinates->items(), false, ignore_z_value);
  }
  for (const JsonMember& member : value.members()) {
    if (member.key != "lat" && member.key != "lon")
      throw parse_error("field must be either [lon|lat], [type|coordinates], or [geohash]");
  }
  if (size < 2) throw parse_error("field [{}] missing", value.find("lat") == nullptr ? "lat" : "lon");
  return {parse_coordinate(*value.find("lat"), "latitude"), parse_coordinate(*value.find("lon"), "longitude")};
}

GeoPoint normalize_geo_point(GeoPoint point) {
  const auto wrap = [](double degrees) {
    const double wrapped = std::remainder(degrees, 360);
    return wrapped == -180 ? 180 : wrapped;
  };
  if (is_valid(point)) return point;
  point.lat = wrap(point.lat);
  if (std::abs(point.lat) > 90) point = {std::copysign(180.0, point.lat) - point.lat, point.lon + 180};
  return {point.lat, wrap(point.lon)};
}

// A geohash interleaves the bits of the longitude and the latitude, five to a character.

std::string encode_geohash(GeoPoint point, int length) {
  if (!is_valid(point)) throw illegal_argument("The point [{}, {}] is out of range", point.lat, point.lon);
  const std::array<std::uint32_t, 2> axes{static_cast<std::uint32_t>(encode_longitude(point.lon)) ^ 0x80000000,
                                          static_cast<std::uint32_t>(encode_latitude(point.lat)) ^ 0x80000000};
  std::string hash;
  unsigned digit = 0;
  for (int bit = 0; bit < length * 5; ++bit) {
    digit = digit << 1 | (axes[bit % 2] >> (31 - bit / 2) & 1);
    if (bit % 5 == 4) hash += geohash_digits[digit & 31];
  }
  return hash;
}

GeohashCell decode_geohash(std::string_view hash) {
  if (hash.empty()) throw parse_error("empty geohash");
  GeohashCell cell{{-90, -180}, {90, 180}};
  bool longitude = true;
  for (const char c : hash.substr(0, max_geohash_length)) {
    const std::size_t digit = geohash_digits.find(c);
    if (digit == std::string_view::npos) throw parse_error("unsupported symbol [{}] in geohash [{}]", c, hash);
    for (int bit = 4; bit >= 0; --bit, longitude = !longitude) {
      double& low = longitude ? cell.south_west.lon : cell.south_west.lat;
      double& high = longitude ? cell.north_east.lon : cell.north_east.lat;
      ((digit >> bit & 1) != 0 ? low : high) = (low + high) / 2;
    }
  }
  return cell;
}

int parse_geohash_precision(const Json& precision) {
  const std::string text = precision.as_string();
  if (const auto length = parse_number<int>(text)) {
    if (*length < 1 || *length > max_geohash_length)
      throw illegal_argument("Invalid geohash precision of {}. Must be between 1 and 12.", *length);
    return *length;
  }
  // The shortest geohash whose cells at the equator have a diagonal of at most this distance.
  constexpr double equator = 2 * std::numbers::pi * 6378137.0;
  constexpr double ratio = 1 + std::numbers::pi * 6356752.314245 / equator;
  const double metres = parse_distance(text);
  if (!(metres > 0)) return max_geohash_length;
  const int level =
      static_cast<int>(std::clamp(std::ceil(std::log2(std::ceil(equator / (metres / ratio)))), 1.0, 64.0));
  const int left = level % 5;
  return std::min(level / 5 * 2 + (left > 3 ? 2 : left > 0 ? 1 : 0), max_geohash_length);
}

double parse_distance(std::string_view text, double default_unit) {
  std::string number(text);
  double unit = default_unit;
  for (const auto& [symbol, name, metres] : distance_units) {
    if (!text.ends_with(symbol) && !text.ends_with(name)) continue;
    number.resize(text.size() - (text.ends_with(name) ? name : symbol).size());
    unit = metres;
    break;
  }
  absl::StripAsciiWhitespace(&number);
  if (const auto value = parse_number<double>(number)) return *value * unit;
  throw unparsable_number(number);
}

double parse_distance_unit(std::string_view name) {
  for (const DistanceUnit& unit : distance_units) {
    if (name == unit.symbol || name == unit.name) return unit.metres;
  }
  throw illegal_argument("No distance unit match [{}]", name);
}

}  // namespace troupe
