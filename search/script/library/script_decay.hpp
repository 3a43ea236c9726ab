#pragma once

#include <optional>

#include "index/mapping/values/geo_point.hpp"
#include "search/script/functions/decay_curve.hpp"
#include "search/script/library/library.hpp"

namespace troupe::painless {

/// What the first four arguments of a decay say: its origin, scale, offset and decay. The fifth is the document's
/// value.
struct ScriptDecay {
  enum class Over { numbers, dates, places };

  /// None unless `builtin` is a decay. Throws for arguments that it cannot take.
  static std::optional<ScriptDecay> read(const Builtin& builtin, const Call& call);

  Over over;
  DecayCurve curve;
  /// The origin is one of these; a date is in milliseconds.
  double number = 0;
  GeoPoint place;
};

}  // namespace troupe::painless
