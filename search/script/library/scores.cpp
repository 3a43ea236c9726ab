// The functions of `script_score`.

#include <cmath>

#include "base/time/date_format.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/query/geo/distance.hpp"
#include "search/script/functions/random_score.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/numbers/real_function.hpp"
#include "search/script/library/script_decay.hpp"
#include "search/script/library/time/temporal_object.hpp"
#include "search/script/painless/document_fields.hpp"

namespace troupe::painless {
namespace {

using Over = ScriptDecay::Over;

ScriptDecay read_decay(DecayShape shape, Over over, const Call& c) {
  const auto length = [&](std::size_t index) {
    if (over == Over::numbers) return c.real(index);
    return over == Over::dates ? duration_millis(c.text(index)) : parse_distance(c.text(index));
  };
  const GeoPoint place = over == Over::places ? parse_geo_point(c.text(0)) : GeoPoint{};
  double number = over == Over::numbers ? c.real(0) : 0;
  if (over == Over::dates) number = static_cast<double>(DateFormat().parse(c.text(0)).to_millis());
  return {over, {shape, length(1), length(2), c.real(3)}, number, place};
}

/// The texts among a decay's arguments are the same for every document, so they are read only when they change.
const ScriptDecay& last_decay(DecayShape shape, Over over, const Call& c) {
  struct Last {
    std::array<std::string, 3> texts;
    double decay = 0;
    std::optional<ScriptDecay> read;
  };
  const std::string key{'d', static_cast<char>(shape), static_cast<char>(over)};
  Last& last = *c.machine.cached(key, [] { return std::make_unique<Last>(); });
  const std::array texts{c.text(0), c.text(1), c.text(2)};
  if (!last.read || !std::ranges::equal(last.texts, texts) || last.decay != c.real(3)) {
    last.read = read_decay(shape, over, c);
    std::ranges::copy(texts, last.texts.begin());
    last.decay = c.real(3);
  }
  return *last.read;
}

template <DecayShape shape, Over over>
Value decay_of(const Call& c) {
  const ScriptDecay decay = over == Over::numbers ? read_decay(shape, over, c) : last_decay(shape, over, c);
  if (over == Over::places) {
    const auto& point = c.object<GeoPoint>(4, Type::geo_point);
    return Value::of_double(
        decay.curve.at(geo_distance(DistanceType::arc, decay.place.lat, decay.place.lon, point.lat, point.lon)));
  }
  const double value =
      over == Over::dates ? static_cast<double>(c.object<TemporalObject>(4).instant().to_millis()) : c.real(4);
  return Value::of_double(decay.curve.at(std::fabs(value - decay.number)));
}

double saturation(double value, double pivot) { return value / (pivot + value); }

Value sigmoid(const Call& c) {
  const double power = std::pow(c.real(0), c.real(2));
  return Value::of_double(power / (std::pow(c.real(1), c.real(2)) + power));
}

Value seeded_random(const Call& c) {
  DocumentFields& document = *c.machine.document;
  return Value::of_double(random_score(document, c.size() > 1 ? &document.field(c.text(1)) : nullptr, c.integer(0)));
}

constexpr RealFunction score_function_table[] = {
    of_two_reals<saturation>("saturation/2", RealFunction::Monotone::from_zero)};

constexpr Builtin score_table[] = {
    score_function_table[0].builtin,
    {"sigmoid/3", no_receiver, sigmoid, Type::float64},
    {"randomScore/1|randomScore/2", no_receiver, seeded_random, Type::float64, true},
    {"decayNumericLinear/5", no_receiver, decay_of<DecayShape::linear, Over::numbers>, Type::float64},
    {"decayNumericExp/5", no_receiver, decay_of<DecayShape::exp, Over::numbers>, Type::float64},
    {"decayNumericGauss/5", no_receiver, decay_of<DecayShape::gauss, Over::numbers>, Type::float64},
    {"decayDateLinear/5", no_receiver, decay_of<DecayShape::linear, Over::dates>, Type::float64},
    {"decayDateExp/5", no_receiver, decay_of<DecayShape::exp, Over::dates>, Type::float64},
    {"decayDateGauss/5", no_receiver, decay_of<DecayShape::gauss, Over::dates>, Type::float64},
    {"decayGeoLinear/5", no_receiver, decay_of<DecayShape::linear, Over::places>, Type::float64},
    {"decayGeoExp/5", no_receiver, decay_of<DecayShape::exp, Over::places>, Type::float64},
    {"decayGeoGauss/5", no_receiver, decay_of<DecayShape::gauss, Over::places>, Type::float64},
};

}  // namespace

std::optional<ScriptDecay> ScriptDecay::read(const Builtin& builtin, const Call& call) {
  const std::string_view name = builtin.signatures;
  if (!name.starts_with("decay")) return std::nullopt;
  const DecayShape shape = name.ends_with("Gauss/5") ? DecayShape::gauss
                           : name.ends_with("Exp/5") ? DecayShape::exp
                                                     : DecayShape::linear;
  const Over over = name.starts_with("decayGeo")    ? Over::places
                    : name.starts_with("decayDate") ? Over::dates
                                                    : Over::numbers;
  return read_decay(shape, over, call);
}

std::span<const Builtin> score_builtins() { return score_table; }
std::span<const RealFunction> score_functions() { return score_function_table; }

}  // namespace troupe::painless
