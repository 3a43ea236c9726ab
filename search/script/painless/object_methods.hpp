#pragma once

// Java's `equals`, `hashCode`, `compareTo` and `toString`, for every type.

#include <cstdint>
#include <string>

#include "search/script/painless/limits.hpp"

namespace troupe::painless {

/// An `int` never equals a `long`.
bool equals(Value a, Value b, Meter& meter);
std::int32_t hash_code(Value value, Meter& meter);
/// Throws unless both are of one type that has an order.
int compare_to(Value a, Value b);
std::string to_text(Value value, Meter& meter);
void append_text(Value value, std::string& out, Meter& meter);

}  // namespace troupe::painless
