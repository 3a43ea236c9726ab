#include <algorithm>
#include <cmath>
#include <limits>

#include "base/time/date_math.hpp"
#include "base/units.hpp"
#include "search/query/exact/field_query.hpp"
#include "search/query/geo/circle.hpp"
#include "search/query/geo/closing_range.hpp"
#include "search/query/geo/distance.hpp"
#include "search/query/geo/geo_field.hpp"
#include "search/query/parsers.hpp"

namespace troupe {
namespace {

/// Scores `boost` at the origin, and half of that at a distance of `pivot`.
struct Nearness {
  float boost;
  double pivot;
  /// From a column value to the origin.
  std::function<double(std::int64_t)> distance;
  /// Encloses the column values within a distance.
  std::function<ValueBounds(double)> within;
};

class NearnessScorer final : public Scorer {
 public:
  NearnessScorer(const Column& column, const Nearness& nearness, WorkCounters& work)
      : column_(column), nearness_(nearness), near_(column, work) {}

  void match(DocWindow& docs) override { column_.presence().keep(docs); }
  float max_score(DocId /*base*/) override { return nearness_.boost; }

  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    DocWindow near = candidates;
    // A little less, for the rounding of a score.
    const double least = min_score * (1 - 1e-6);
    if (std::isnormal(min_score))
      near_.keep(nearness_.within(nearness_.pivot * std::max(0.0, nearness_.boost / least - 1)), near);
    Scorer::top(near, min_score, out);
  }

  void score(std::span<const DocId> docs, float* scores) override {
    for (const DocId doc : docs) {
      const Column::Slice slice = column_.slice(doc);
      double nearest = std::numeric_limits<double>::infinity();
      for (std::uint32_t i = slice.begin; i < slice.end; ++i)
        nearest = std::min(nearest, nearness_.distance(column_.value(i)));
      *scores++ = slice.empty() ? no_match
                                : static_cast<float>(nearness_.boost * (nearness_.pivot / (nearness_.pivot + nearest)));
    }
  }

 private:
  const Column& column_;
  const Nearness& nearness_;
  ClosingRange near_;
};

class NearnessWeight final : public Weight {
 public:
  NearnessWeight(std::string field, Nearness nearness, WorkCounters& work)
      : field_(std::move(field)), nearness_(std::move(nearness)), work_(work) {}

  ScorerPtr scorer(const SegmentView& view) const override {
    const SegmentField* stored = view.segment->field(field_);
    return stored == nullptr ? nullptr : std::make_unique<NearnessScorer>(stored->column(), nearness_, work_);
  }
  std::string describe() const override {
    return fmt::format("DistanceFeatureQuery(field={},pivotDistance={})", field_, nearness_.pivot);
  }

 private:
  std::string field_;
  Nearness nearness_;
  WorkCounters& work_;
};

Nearness nearness_in_time(const SearchedField& field, const Json& origin, const std::string& pivot, float boost) {
  ShardContext& shard = field.shard();
  if (origin.is_string() && uses_now(origin.string())) shard.volatile_answer = true;
  const std::int64_t moment = field.type().number_range({.to = origin, .now_millis = shard.now_millis()}).max;
  const std::int64_t nanos = parse_duration(pivot, "pivot").count();
  return {boost, static_cast<double>(field.type().traits().nanos ? nanos : nanos / 1'000'000),
          [moment](std::int64_t value) {
            const auto [earlier, later] = std::minmax(value, moment);
            return static_cast<double>(static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier));
          },
          [moment](double distance) {
            const auto at = [](long double value) {
              return static_cast<std::int64_t>(std::clamp<long double>(value, INT64_MIN, INT64_MAX));
            };
            const long double reach = distance + 1;
            return ValueBounds{at(moment - reach), at(moment + reach)};
          }};
}

Nearness nearness_on_earth(const Json& origin, const std::string& pivot, float boost) {
  const double meters = parse_distance(Json(pivot));
  const GeoPoint from = read_geo_point(origin, GeoValidation::strict);
  return {boost, meters,
          [from](std::int64_t value) {
            const GeoPoint to = decode_geo_point(value);
            return geo_distance(DistanceType::arc, from.lat, from.lon, to.lat, to.lon);
          },
          [from](double distance) { return GeoCircle(from, distance).enclosure().band(); }};
}

}  // namespace

QueryPtr parse_distance_feature_query(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "distance_feature");
  const std::string name = fields.require("field").as_string();
  return finish_field_query(
      fields, name,
      [origin = fields.require("origin"), pivot = fields.require("pivot").as_string()](const SearchedField& field,
                                                                                       Scoring scoring) -> WeightPtr {
        if (!field.type().is_date() && field.type().family() != FieldFamily::geo_point) {
          throw illegal_argument(
              "Illegal data type of [{}]![distance_feature] query can only be run on a date, "
              "date_nanos or geo_point field type!",
              field.type().type_name());
        }
        count_clauses(field.shard());
        Nearness nearness = field.type().is_date() ? nearness_in_time(field, origin, pivot, scoring.boost)
                                                   : nearness_on_earth(origin, pivot, scoring.boost);
        if (!(nearness.pivot > 0)) throw illegal_argument("pivotDistance must be > 0, got {}", pivot);
        return std::make_shared<NearnessWeight>(field.name(), std::move(nearness), field.shard().work);
      });
}

}  // namespace troupe
