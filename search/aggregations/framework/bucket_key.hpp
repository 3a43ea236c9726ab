#pragma once

// Keys travel as bytes that order as the keys do. A term is itself. A number has one encoding whatever its type, so
// that a `long` in one index meets its equal in another that maps the field as `double`.

#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace troupe::aggs {

/// Holds every 64-bit integer and every double exactly.
using WideNumber = long double;

/// A number, or the text of one, with all the digits of an integer.
WideNumber wide_number(const Json& value);

std::string number_key(WideNumber number);
WideNumber key_number(std::string_view key);

/// How one part of a tuple sorts.
struct PartOrder {
  bool descending = false;
  /// Whether a tuple without this part comes before those that have it.
  bool absent_first = true;
};

void append_key_part(std::string& tuple, const std::optional<std::string>& part, PartOrder order);
/// Removes the first part from `tuple`.
std::optional<std::string> take_key_part(std::string_view& tuple, PartOrder order);

}  // namespace troupe::aggs
