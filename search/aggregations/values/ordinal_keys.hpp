#pragma once

#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {

/// A field's terms, by their ordinals across the segments: see `TermCodes`.
KeySourcePtr ordinal_keys(BoundValues values, bool shared);

}  // namespace troupe::aggs
