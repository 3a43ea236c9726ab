#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "search/script/painless/value.hpp"

namespace troupe::painless {

/// A type that a script can name.
struct Class {
  /// False for null.
  bool has_instance(Value value) const;

  /// What the compiler knows of a variable of this type: a primitive, `string` or `def`.
  Type type = Type::def;
  /// The values that are instances of it, beside the `Object`s that are a `spelling`.
  Types instances = object_types;
  std::string_view spelling;
};

std::optional<Class> find_class(std::string_view name);

/// "illegal_argument_exception" for "IllegalArgumentException".
std::string exception_name(std::string_view class_name);
/// Whether a `catch` of the first takes the second; both are as `exception_name` gives them.
bool catches(std::string_view caught, std::string_view thrown);

}  // namespace troupe::painless
