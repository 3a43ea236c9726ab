#include "search/query/geo/geo_field.hpp"

#include <algorithm>
#include <cmath>

#include "base/fiber.hpp"
#include "search/query/limits.hpp"
#include "search/scoring/filter_scorers.hpp"

namespace troupe {
namespace {

/// Passes the column values whose longitudes are within a box, and those just beside it. It has no branch to
/// mispredict.
class LongitudeScreen {
 public:
  explicit LongitudeScreen(const GeoBox& box)
      : west_(static_cast<std::int64_t>(box.west / decode_longitude(1)) - 2),
        width_(
            static_cast<std::int64_t>((box.east - box.west + (box.west > box.east ? 360 : 0)) / decode_longitude(1)) +
            5) {}

  /// The difference wraps around at the date line.
  bool operator()(std::int64_t point) const {
    return static_cast<std::uint32_t>(encoded_longitude(point) - west_) <= width_;
  }

 private:
  std::int64_t west_;
  std::int64_t width_;
};

/// The region's band of latitudes proposes documents.
class RegionScorer final : public ConstantScorer {
 public:
  RegionScorer(ScorerPtr band, const Column& points, const GeoRegion& region, float score)
      : ConstantScorer(score), band_(std::move(band)), points_(points), region_(region), screen_(region.enclosure) {}

  void approximate(DocWindow& docs) override { band_->match(docs); }
  bool approximates() const override { return true; }
  std::uint64_t cost() const override { return band_->cost(); }
  DocId next_candidate(DocId from) override { return band_->next_candidate(from); }

  void match(DocWindow& docs) override {
    approximate(docs);
    DocBuffer proposed;
    const std::uint32_t count = docs.to_docs(proposed);
    if (count == 0) return;
    points_.read({proposed.data(), count}, read_);
    docs.clear();
    std::uint32_t* const places = read_.places.data();
    std::int64_t* const values = read_.values.data();
    std::size_t kept = 0;
    for (std::size_t i = 0, size = read_.values.size(); i < size; ++i) {
      places[kept] = places[i];
      values[kept] = values[i];
      kept += screen_(values[i]) ? 1 : 0;
    }
    for (std::size_t i = 0; i < kept; ++i, pacer_.tick(4)) {
      if (region_.contains(decode_geo_point(values[i]))) docs.set(proposed[places[i]]);
    }
  }

 private:
  ScorerPtr band_;
  const Column& points_;
  const GeoRegion& region_;
  LongitudeScreen screen_;
  ColumnValues read_;
  Pacer pacer_;
};

class RegionWeight final : public Weight {
 public:
  RegionWeight(std::string field, std::shared_ptr<const GeoRegion> region, float score, WorkCounters& work)
      : field_(std::move(field)), region_(std::move(region)), score_(score), work_(work) {}

  ScorerPtr scorer(const SegmentView& view) const override {
    const SegmentField* stored = view.segment->field(field_);
    const LongitudeScreen screen(region_->enclosure);
    ScorerPtr band =
        stored == nullptr ? nullptr : column_scorer(stored->column(), {region_->enclosure.band()}, 0, work_, screen);
    if (band == nullptr) return nullptr;
    return std::make_unique<RegionScorer>(std::move(band), stored->column(), *region_, score_);
  }

  std::string describe() const override { return field_ + ':' + region_->description; }

 private:
  std::string field_;
  std::shared_ptr<const GeoRegion> region_;
  float score_;
  WorkCounters& work_;
};

/// By the number of edges that a ray to the east crosses.
bool ring_contains(const std::vector<GeoPoint>& ring, GeoPoint point) {
  bool inside = false;
  GeoPoint from = ring.back();
  for (const GeoPoint to : ring) {
    if ((from.lat > point.lat) != (to.lat > point.lat)) {
      inside ^= point.lon < from.lon + (to.lon - from.lon) * (point.lat - from.lat) / (to.lat - from.lat);
    }
    from = to;
  }
  return inside;
}

}  // namespace

GeoValidation take_geo_validation(JsonFields& fields) {
  return static_cast<GeoValidation>(take_choice(fields, "validation_method", {"strict", "coerce", "ignore_malformed"}));
}

GeoPoint read_geo_point(const Json& json, GeoValidation validation) {
  const GeoPoint point = parse_geo_point(json);
  if (is_valid(point)) return point;
  if (validation == GeoValidation::strict || !std::isfinite(point.lat) || !std::isfinite(point.lon)) {
    throw query_shard_error("couldn't validate latitude/ longitude values: [{}, {}]", point.lat, point.lon);
  }
  return normalize_geo_point(point);
}

const JsonMember& take_geo_field(JsonFields& fields) {
  const JsonMember* member = fields.leftover();
  if (member == nullptr) throw parsing_error("[{}] requires a field", fields.owner());
  fields.take(member->key);
  if (const JsonMember* other = fields.leftover()) {
    throw parsing_error("[{}] query doesn't support multiple fields, found [{}] and [{}]", fields.owner(), member->key,
                        other->key);
  }
  return *member;
}

const FieldType* find_geo_field(const ShardContext& shard, const std::string& name, bool ignore_unmapped) {
  const FieldType* field = shard.mapping().field(name);
  if (field == nullptr && !ignore_unmapped) throw query_shard_error("failed to find geo field [{}]", name);
  if (field != nullptr && field->family() != FieldFamily::geo_point) {
    throw query_shard_error("field [{}] is of type [{}], not a geo_point field", name, field->type_name());
  }
  return field;
}

GeoRegion box_region(double south, double north, double west, double east) {
  const GeoBox box{south, north, west, east};
  const auto contains = [box](GeoPoint point) {
    return box.has_longitude(point.lon) && box.south <= point.lat && point.lat <= box.north;
  };
  return {box, contains, fmt::format("[{} TO {}],[{} TO {}]", south, north, west, east)};
}

GeoRegion polygon_region(std::vector<std::vector<GeoPoint>> rings) {
  constexpr std::size_t max_corners = 100'000;
  std::size_t corners = 0;
  for (const std::vector<GeoPoint>& ring : rings) {
    const std::size_t distinct = ring.size() - (ring.size() > 1 && ring.front() == ring.back() ? 1 : 0);
    if (distinct < 3) throw illegal_argument("too few points defined for a polygon");
    corners += distinct;
  }
  if (rings.empty() || corners > max_corners)
    throw illegal_argument("a polygon must have from 3 to {} points", max_corners);
  const auto [south, north] = std::ranges::minmax(rings[0], {}, &GeoPoint::lat);
  const auto [west, east] = std::ranges::minmax(rings[0], {}, &GeoPoint::lon);
  GeoRegion region{{south.lat, north.lat, west.lon, east.lon}, nullptr, fmt::format("polygon of {} points", corners)};
  region.contains = [rings = std::move(rings)](GeoPoint point) {
    return ring_contains(rings[0], point) &&
           std::none_of(rings.begin() + 1, rings.end(), [&](const auto& hole) { return ring_contains(hole, point); });
  };
  return region;
}

GeoQuery::GeoQuery(JsonFields& fields, const std::function<GeoRegion(const Json&)>& read_region)
    : ignore_unmapped_(fields.take_bool("ignore_unmapped").value_or(false)) {
  take_common(fields);
  const JsonMember& member = take_geo_field(fields);
  field_ = member.key;
  region_ = std::make_shared<GeoRegion>(read_region(member.value));
}

WeightPtr GeoQuery::make_weight(ShardContext& shard, Scoring scoring) const {
  const FieldType* field = find_geo_field(shard, field_, ignore_unmapped_);
  if (field == nullptr) return none_weight("unmapped field");
  field->require_searchable();
  count_clauses(shard);
  return std::make_shared<RegionWeight>(field->name(), region_, region_->scores ? scoring.boost : 0, shard.work);
}

}  // namespace troupe
