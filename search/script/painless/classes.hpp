#pragma once

#include <string_view>

#include "search/script/painless/value.hpp"

namespace troupe::painless {

struct FunctionType;

/// A type that a script can name.
struct Class {
  /// As `instanceof`: false for null.
  bool has_instance(Value value) const;
  /// `value` as a variable of this type holds it. Throws if it cannot; `written` is as for `convert`.
  Value take(Value value, bool written) const {
    return instances == object_types ? value : take_checked(value, written);
  }
  Value take_checked(Value value, bool written) const;
  /// An array of this.
  Class array() const;

  /// What the compiler knows of a variable of this type: a primitive, `string` or `def`.
  Type type = Type::def;
  /// The types whose values are all instances of it, beside the `Object`s that are a `spelling`.
  Types instances = object_types;
  std::string_view spelling;
  /// Of `Integer` and its like, the primitive type.
  Type boxed = Type::def;
  /// Of an array, as `List::element`; otherwise `null`.
  Type element = Type::null;
  const FunctionType* function = nullptr;
  /// Of an array of arrays, the class of those.
  const Class* row = nullptr;
};

/// Null if there is none.
const Class* find_class(std::string_view name);

}  // namespace troupe::painless
