#pragma once

#include <vector>

#include "base/json.hpp"

namespace troupe {

/// How definitions combine: as `_index_template` has it, or as `_template` has.
enum class Layering { composable, legacy };

/// Lays mapping definitions, any of which may be null, over one another, the last on top. Unlike in an update of a
/// mapping, nothing conflicts: a field replaces the same field below it. Composable layers merge objects; in legacy
/// ones each entry of the root's `properties` is replaced whole. With `_source` it is the other way round.
Json overlay_mappings(std::vector<Json> layers, Layering layering);

}  // namespace troupe
