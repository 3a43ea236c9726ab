#include "search/query/geo/distance_sort.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/fiber.hpp"
#include "base/pacing.hpp"
#include "search/query/geo/closing_range.hpp"
#include "search/query/geo/distance.hpp"
#include "search/query/geo/geo_field.hpp"

namespace troupe {
namespace {

struct DistanceSortSpec {
  std::string field;
  std::vector<GeoPoint> origins;
  DistanceType type = DistanceType::arc;
  double unit = 1;
  SortMode mode = SortMode::min;
  bool ignore_unmapped = false;
};

class DistanceSortValues final : public ComputedValues {
 public:
  DistanceSortValues(const DistanceSortSpec& spec, const FieldType* field, WorkCounters& work)
      : spec_(spec), field_(field), work_(work) {}

  void begin_segment(const SegmentView& view) override {
    points_ = field_ == nullptr ? nullptr : view.segment->field(field_->name());
    if (points_ != nullptr) band_.emplace(points_->column(), work_);
  }

  bool unmapped() const override { return field_ == nullptr; }

  SortValue value(std::span<const DocId> docs, float /*score*/) override {
    distances_.clear();
    for (const DocId doc : docs) add_distances(doc);
    if (distances_.empty()) return std::numeric_limits<double>::infinity();
    if (distances_.size() == 1) return distances_[0];
    sort_paced(distances_);
    return apply_sort_mode(spec_.mode, distances_);
  }

  void numbers(std::span<const DocId> docs, const float* /*scores*/, double* out) override {
    for (const DocId& doc : docs) *out++ = std::get<double>(value({&doc, 1}, 0));
  }

  /// Whatever the mode, a document within a distance has a point within it.
  void narrow(double most, DocWindow& docs) override {
    constexpr std::uint32_t fewest_narrowed = 16;
    if (points_ == nullptr || spec_.origins.size() > 1 || !std::isfinite(most) || most < 0) return;
    if (docs.count() >= fewest_narrowed)
      band_->keep(GeoCircle(spec_.origins[0], most * spec_.unit).enclosure().band(), docs);
  }

 private:
  void add_distances(DocId doc) {
    const Column::Slice slice = points_ == nullptr ? Column::Slice() : points_->column().slice(doc);
    for (std::uint32_t i = slice.begin; i < slice.end; ++i) {
      const GeoPoint point = decode_geo_point(points_->column().value(i));
      for (const GeoPoint origin : spec_.origins) {
        pacer_.tick(4);
        distances_.push_back(geo_distance(spec_.type, origin.lat, origin.lon, point.lat, point.lon) / spec_.unit);
      }
    }
  }

  const DistanceSortSpec& spec_;
  const FieldType* field_;
  WorkCounters& work_;
  const SegmentField* points_ = nullptr;
  std::optional<ClosingRange> band_;
  std::vector<double> distances_;
  Pacer pacer_;
};

class DistanceSortKey final : public ComputedKey {
 public:
  explicit DistanceSortKey(DistanceSortSpec spec) : spec_(std::move(spec)) {}

  std::unique_ptr<ComputedValues> open(ShardContext& shard) const override {
    const FieldType* field = find_geo_field(shard, spec_.field, spec_.ignore_unmapped);
    if (field != nullptr) field->require_column();
    return std::make_unique<DistanceSortValues>(spec_, field, shard.work);
  }

 private:
  DistanceSortSpec spec_;
};

}  // namespace

SortKey parse_geo_distance_sort(const Json& body, ParseContext& context) {
  JsonFields fields(body, "_geo_distance");
  SortKey key;
  key.kind = SortKey::Kind::computed;
  key.descending = take_choice(fields, "order", {"asc", "desc"}) == 1;
  DistanceSortSpec spec;
  spec.type = parse_distance_type(fields.take_string("distance_type").value_or("arc"));
  spec.unit = parse_distance_unit(fields.take_string("unit").value_or("m"));
  take_value_choice(fields, context, key);
  spec.mode = key.mode_or_default();
  if (spec.mode == SortMode::sum) throw illegal_argument("sort_mode [sum] isn't supported for sorting by geo distance");
  spec.ignore_unmapped = fields.take_bool("ignore_unmapped").value_or(false);
  const GeoValidation validation = take_geo_validation(fields);
  const auto& [field, origins] = take_geo_field(fields);
  spec.field = field;
  if (origins.is_array() && !origins.items().empty() && !origins.items()[0].is_number()) {
    for (const Json& origin : paced(origins.items(), 8)) spec.origins.push_back(read_geo_point(origin, validation));
  } else {
    spec.origins.push_back(read_geo_point(origins, validation));
  }
  key.computed = std::make_shared<DistanceSortKey>(std::move(spec));
  return key;
}

}  // namespace troupe
