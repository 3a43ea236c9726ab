#pragma once

// The methods, constructors and constants that a script can use. What is not listed in this folder, it cannot reach.

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "search/script/painless/machine.hpp"
#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// With the receiver.
constexpr std::size_t max_arguments = 8;

/// The arguments of a builtin, a method's receiver first. The accessors throw for an argument of another type.
struct Call {
  Value operator[](std::size_t index) const { return arguments[index]; }
  std::size_t size() const { return arguments.size(); }

  std::int32_t integer(std::size_t index) const { return convert(arguments[index], Type::int32).bits; }
  std::int64_t wide(std::size_t index) const { return convert(arguments[index], Type::int64).bits; }
  double real(std::size_t index) const { return convert(arguments[index], Type::float64).real(); }
  /// The meter is charged for one pass over the text.
  std::string_view text(std::size_t index) const;
  /// Any collection; see `as_list`.
  List& list(std::size_t index) const;
  Collection& collection(std::size_t index) const { return as_collection(arguments[index]); }
  Sequence& sequence(std::size_t index) const { return as_sequence(arguments[index]); }
  Dictionary& map(std::size_t index) const { return as_dictionary(arguments[index]); }
  /// A lambda, for `Machine::invoke`.
  Value function(std::size_t index) const {
    if (arguments[index].type != Type::function) fail_cast(arguments[index], "a lambda");
    return arguments[index];
  }
  template <class T>
  T& object(std::size_t index, Type type) const {
    if (arguments[index].type != type) fail_cast(arguments[index], class_name(type));
    return arguments[index].as<T>();
  }

  /// A subclass of `Object`, whose name for errors is `T::java_name`.
  template <class T>
  T& object(std::size_t index) const {
    T* found = object_if<T>(arguments[index]);
    if (found == nullptr) fail_cast(arguments[index], T::java_name);
    return *found;
  }

  /// Calls the lambda at `index`.
  Value invoke(std::size_t index, std::initializer_list<Value> values) const {
    return machine.invoke(arguments[index], values);
  }
  bool test(std::size_t index, Value value) const { return convert(invoke(index, {value}), Type::boolean).bits != 0; }

  Heap& heap() const { return machine.heap; }
  Meter& meter() const { return machine.meter; }

  Machine& machine;
  std::span<const Value> arguments;
};

constexpr Types no_receiver = 0;

/// What a method can be called on: values of some types, or the `Object`s of some classes and their subclasses.
struct Receivers {
  constexpr Receivers(Types types) : types(types) {}
  /// Separated by spaces: "LocalDate YearMonth".
  constexpr Receivers(const char* classes) : classes(classes) {}

  Types types = 0;
  std::string_view classes;
};

struct Builtin {
  /// Separated by `|`: "Math.PI", "Math.max/2", "new HashMap/0", or for a method, "substring/1|substring/2".
  std::string_view signatures;
  Receivers receivers;
  Value (*run)(const Call&);
  /// A primitive or `string` if every result is one.
  Type result = Type::def;
  /// Whether the same arguments may give another result: it reads the clock or the document, or draws a number.
  bool unrepeatable = false;
  /// Where it decides the primitive type of a later call, the class of the result; "this" is that of the receiver.
  std::string_view result_class = {};
};

constexpr Builtin returning(std::string_view result_class, Builtin builtin) {
  builtin.result_class = result_class;
  return builtin;
}

/// The builtins of one name and arity, by the type of their receiver.
struct Method {
  const Builtin* of(Type receiver) const { return by_receiver[static_cast<int>(receiver)]; }
  const Builtin* of(Value receiver) const {
    const Builtin* by_type = of(receiver.type);
    return by_type != nullptr && receiver.type != Type::object ? by_type : of_object(receiver);
  }
  const Builtin* of_object(Value receiver) const;
  /// Those that it may be for an instance of `owner`.
  std::vector<const Builtin*> candidates(const Class& owner) const;

  std::vector<std::pair<const ObjectClass*, const Builtin*>> by_class;
  std::array<const Builtin*, static_cast<int>(Type::def) + 1> by_receiver{};
};

/// These give null if there is none.
const Builtin* find_builtin(std::string_view signature);
const Method* find_method(std::string_view signature);
/// What `.name` calls: `getName()` or `isName()`.
const Method* find_getter(std::string_view name);

const std::vector<const Builtin*>& all_builtins();
/// The classes of all `Object`s, their supertypes, and the classes that have a constant or a static method.
const std::set<std::string, std::less<>>& library_class_names();

/// What a subfolder adds to the library.
struct Package {
  std::vector<std::span<const Builtin>> tables;
  std::vector<const ObjectClass*> classes;
};
Package time_package();
Package text_package();
Package number_package();
Package collection_package();
Package stream_package();
Package tool_package();

// One for each file of the folder. Where two define a method for one type, the first holds.
std::span<const Builtin> field_builtins();
std::span<const Builtin> term_frequency_builtins();
std::span<const Builtin> score_builtins();
std::span<const Builtin> moving_function_builtins();
std::span<const Builtin> object_builtins();

/// A `List` itself, or a copy of any other collection.
List& as_list(Value collection, Machine& machine);
/// `literal` is as written: /pattern/flags.
Result<std::shared_ptr<const Object>> compile_pattern(std::string_view literal);

}  // namespace troupe::painless
