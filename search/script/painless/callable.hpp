#pragma once

#include <array>
#include <span>
#include <string_view>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

class Machine;

/// A functional interface, such as `Predicate` or `Comparator`.
struct FunctionType {
  ObjectClass java;
  std::size_t arity = 0;
  /// Primitive types or `def`; the result of a `void` method is `null`.
  std::array<Type, 2> parameters;
  Type result = Type::def;
};

std::span<const FunctionType> function_types();
/// Null if no interface is spelled so.
const FunctionType* find_function_type(std::string_view spelling);

/// A `Type::function`: a lambda, a method reference, or a function that the library has put together.
class Callable : public Object {
 public:
  const ObjectClass& java_class() const override;
  /// For `Machine::invoke`, which has converted the arguments.
  virtual Value call(Machine& machine, std::span<const Value> arguments) const = 0;

  /// Null for a lambda that was handed straight to the library, which converts its result itself.
  const FunctionType* type = nullptr;

 protected:
  ~Callable() = default;
};

}  // namespace troupe::painless
