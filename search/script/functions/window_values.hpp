#pragma once

// What a column tells of a window's documents without their being read.

#include <cmath>
#include <utility>

#include "index/codec/column.hpp"
#include "index/mapping/field_type.hpp"

namespace troupe {

inline bool all_have_values(const Column& column, const DocWindow& docs) {
  DocWindow present = docs;
  column.presence().keep(present);
  return present == docs;
}

/// No number in the window that starts at `base` is below the first or above the second. Both are NaN if it has none,
/// or may have a NaN.
inline std::pair<double, double> numbers_in_window(const Column& column, NumberEncoding encoding, DocId base) {
  const ValueBounds held = column.bounds(base, std::min(base + DocWindow::size, column.presence().doc_count()));
  const std::pair numbers(decode_number(encoding, held.min), decode_number(encoding, held.max));
  return !held.empty() && numbers.first <= numbers.second ? numbers : std::pair<double, double>(NAN, NAN);
}

}  // namespace troupe
