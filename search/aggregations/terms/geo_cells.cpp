#include "search/aggregations/terms/geo_cells.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/number_text.hpp"
#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/values/geo_source.hpp"
#include "search/aggregations/values/number_keys.hpp"
#include "search/query/geo/box_sides.hpp"

namespace troupe::aggs {
namespace {

constexpr int deepest_zoom = 29;

class CellKeys final : public SpacedKeys {
 public:
  CellKeys(BoundValues values, const GeoCells& cells) : source_(std::move(values)), cells_(cells) {
    space_ = std::make_shared<IntegerSpace>(0, UINT64_MAX);
  }

  Values<Code> read(const Block& block) override {
    const Values<GeoPoint> points = source_.read(block);
    const std::span<Code> codes = codes_.take(points.size());
    grow(codes_.places, points.size());
    std::size_t size = 0;
    Pacer pacer;
    for (std::size_t i = 0; i < points.size(); ++i, pacer.tick(2)) {
      if (!cells_.within_bounds(points.values[i])) continue;
      codes[size] = cells_.cell(points.values[i]);
      codes_.places[size++] = points.place(i);
    }
    if (points.places == nullptr && size == points.size()) return {codes};
    return distinct_codes({codes.first(size), codes_.places.data()}, codes_.places);
  }

 private:
  GeoSource source_;
  const GeoCells& cells_;
  ValueBuffer<Code> codes_;
};

}  // namespace

GeoCells GeoCells::parse(JsonFields& fields, bool tiles) {
  GeoCells cells{tiles, tiles ? 7 : 5};
  if (const Json* precision = fields.take("precision")) {
    cells.precision = tiles ? precision->as_int() : parse_geohash_precision(*precision);
    if (cells.precision < 0 || cells.precision > deepest_zoom) {
      throw illegal_argument("Invalid geotile_grid precision of {}. Must be between 0 and 29.", cells.precision);
    }
  }
  if (const Json* bounds = fields.take("bounds")) {
    const BoxSides box = read_box_sides(*bounds, "bounds");
    cells.top_left = {box.top, box.left};
    cells.bottom_right = {box.bottom, box.right};
  }
  return cells;
}

KeySourcePtr GeoCells::keys(BoundValues values) const { return std::make_unique<CellKeys>(std::move(values), *this); }

bool GeoCells::within_bounds(GeoPoint point) const {
  if (point.lat > top_left.lat || point.lat < bottom_right.lat) return false;
  const bool after_left = point.lon >= top_left.lon;
  const bool before_right = point.lon <= bottom_right.lon;
  return top_left.lon <= bottom_right.lon ? after_left && before_right : after_left || before_right;
}

Code GeoCells::cell(GeoPoint point) const {
  if (tiles) {
    const double across = static_cast<double>(1 << precision);
    const double sine = std::sin(point.lat * std::numbers::pi / 180);
    const auto tile = [&](double share) {
      return static_cast<Code>(std::clamp(std::floor(share * across), 0.0, across - 1));
    };
    return tile((point.lon + 180) / 360) << deepest_zoom |
           tile(0.5 - std::log((1 + sine) / (1 - sine)) / (4 * std::numbers::pi));
  }
  // The bits of the longitude and of the latitude, in turn.
  const auto spread = [](std::int32_t half) {
    Code bits = static_cast<std::uint32_t>(half ^ INT32_MIN);
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
  };
  return (spread(encode_longitude(point.lon)) << 1 | spread(encode_latitude(point.lat))) >> 1 >> (63 - 5 * precision);
}

std::string GeoCells::name(std::string_view key) const {
  auto code = static_cast<Code>(key_number(key));
  if (tiles) return fmt::format("{}/{}/{}", precision, code >> deepest_zoom, code & low_bits(deepest_zoom));
  std::string hash(precision, ' ');
  for (auto letter = hash.rbegin(); letter != hash.rend(); ++letter, code >>= 5)
    *letter = "0123456789bcdefghjkmnpqrstuvwxyz"[code % 32];
  return hash;
}

std::string GeoCells::tile_key(const std::string& name) const {
  std::vector<std::uint32_t> numbers;
  for (const auto part : absl::StrSplit(name, '/')) {
    numbers.push_back(parse_number<std::uint32_t>({part.data(), part.size()}).value_or(UINT32_MAX));
  }
  if (numbers.size() != 3 || numbers[0] != static_cast<unsigned>(precision) ||
      (numbers[1] | numbers[2]) >> precision != 0) {
    throw illegal_argument("Invalid geotile_grid hash string of {}. Must be \"{}/x/y\".", name, precision);
  }
  return number_key(Code{numbers[1]} << deepest_zoom | numbers[2]);
}

}  // namespace troupe::aggs
