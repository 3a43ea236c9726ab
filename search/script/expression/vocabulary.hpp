#pragma once

// The functions of an expression and the members of its fields, as Painless.

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace troupe {
class FieldType;
}

namespace troupe::expression {

/// The definitions of the Painless functions that a translation calls.
using Definitions = std::set<std::string>;

/// Throws a 400 unless the function exists, and takes so many arguments.
std::string function_call(std::string_view name, std::span<const std::string> arguments, Definitions& definitions);

/// `values` is the Painless for `doc['name']`, and `member` what follows that, such as "value", "max()" or
/// "date.year". Throws a 400 unless a field of this type has it.
std::string field_member(const std::string& values, const FieldType& type, std::string_view member,
                         Definitions& definitions);

}  // namespace troupe::expression
