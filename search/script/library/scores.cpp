// The functions of `script_score`.

#include <cmath>

#include "base/time/date_format.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/query/geo/distance.hpp"
#include "search/script/functions/decay_curve.hpp"
#include "search/script/functions/random_score.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/time/temporal_object.hpp"
#include "search/script/painless/document_fields.hpp"

namespace troupe::painless {
namespace {

// The arguments of a decay are its origin, scale, offset and decay, then the document's value.

template <DecayShape shape>
Value numeric_decay(const Call& c) {
  return Value::of_double(DecayCurve(shape, c.real(1), c.real(2), c.real(3)).at(std::fabs(c.real(4) - c.real(0))));
}

template <DecayShape shape>
Value date_decay(const Call& c) {
  const auto millis = [&](std::size_t index) { return duration_millis(c.text(index)); };
  const std::int64_t origin =
      c.machine.cached(fmt::format("origin {}", c.text(0)), [&] { return DateFormat().parse(c.text(0)).to_millis(); });
  const double distance = std::fabs(static_cast<double>(c.object<TemporalObject>(4).instant().to_millis()) - origin);
  return Value::of_double(DecayCurve(shape, millis(1), millis(2), c.real(3)).at(distance));
}

template <DecayShape shape>
Value geo_decay(const Call& c) {
  const auto meters = [&](std::size_t index) { return parse_distance(c.text(index)); };
  const GeoPoint origin = parse_geo_point(c.text(0));
  const auto& point = c.object<GeoPoint>(4, Type::geo_point);
  const double distance = geo_distance(DistanceType::arc, origin.lat, origin.lon, point.lat, point.lon);
  return Value::of_double(DecayCurve(shape, meters(1), meters(2), c.real(3)).at(distance));
}

Value sigmoid(const Call& c) {
  const double power = std::pow(c.real(0), c.real(2));
  return Value::of_double(power / (std::pow(c.real(1), c.real(2)) + power));
}

Value seeded_random(const Call& c) {
  DocumentFields& document = *c.machine.document;
  return Value::of_double(random_score(document, c.size() > 1 ? &document.field(c.text(1)) : nullptr, c.integer(0)));
}

constexpr Builtin score_table[] = {
    {"saturation/2", no_receiver, [](const Call& c) { return Value::of_double(c.real(0) / (c.real(1) + c.real(0))); },
     Type::float64},
    {"sigmoid/3", no_receiver, sigmoid, Type::float64},
    {"randomScore/1|randomScore/2", no_receiver, seeded_random, Type::float64, true},
    {"decayNumericLinear/5", no_receiver, numeric_decay<DecayShape::linear>, Type::float64},
    {"decayNumericExp/5", no_receiver, numeric_decay<DecayShape::exp>, Type::float64},
    {"decayNumericGauss/5", no_receiver, numeric_decay<DecayShape::gauss>, Type::float64},
    {"decayDateLinear/5", no_receiver, date_decay<DecayShape::linear>, Type::float64},
    {"decayDateExp/5", no_receiver, date_decay<DecayShape::exp>, Type::float64},
    {"decayDateGauss/5", no_receiver, date_decay<DecayShape::gauss>, Type::float64},
    {"decayGeoLinear/5", no_receiver, geo_decay<DecayShape::linear>, Type::float64},
    {"decayGeoExp/5", no_receiver, geo_decay<DecayShape::exp>, Type::float64},
    {"decayGeoGauss/5", no_receiver, geo_decay<DecayShape::gauss>, Type::float64},
};

}  // namespace

std::span<const Builtin> score_builtins() { return score_table; }

}  // namespace troupe::painless
