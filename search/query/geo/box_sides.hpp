#pragma once

#include <cmath>
#include <string_view>

#include "base/json.hpp"

namespace troupe {

/// In degrees, as a request gives them.
struct BoxSides {
  double top = NAN;
  double bottom = NAN;
  double left = NAN;
  double right = NAN;
};

/// Reads a box from its sides, two opposite corners, or `wkt`. `owner` names it in errors.
BoxSides read_box_sides(const Json& json, std::string_view owner);

}  // namespace troupe
