#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "search/script/painless/failures.hpp"

namespace troupe::painless {

/// The numbers are in the order in which Java promotes them.
enum class Type : std::uint8_t {
  null,
  boolean,
  int8,
  int16,
  character,
  int32,
  int64,
  float32,
  float64,
  string,
  // Each of these is an `Object`: `List`, `Dictionary`, `Callable`, `FieldValues`, or a `Collection` that is one of
  // Java's sets, one of its other lists, or neither.
  list,
  map,
  function,
  field,
  set,
  sequence,
  collection,
  /// Only in the lanes of a plan: the milliseconds of a `ZonedDateTime` in UTC, and of an `Instant`.
  date,
  instant,
  geo_point,
  /// `doc`.
  document,
  interval,
  /// Any other `Object`, which knows its own class.
  object,
  /// Only of expressions: the type is not known before the script runs.
  def,
};

constexpr bool is_number(Type type) { return type >= Type::int8 && type <= Type::float64; }
constexpr bool is_integral(Type type) { return type >= Type::int8 && type <= Type::int64; }
constexpr bool is_real(Type type) { return type == Type::float32 || type == Type::float64; }
constexpr bool is_primitive(Type type) { return type == Type::boolean || is_number(type); }
constexpr bool is_object(Type type) { return type == Type::object || (type >= Type::list && type <= Type::collection); }

/// As a script spells it ("int"), and as Java's errors do ("java.lang.Integer").
std::string_view type_name(Type type);
std::string_view class_name(Type type);

/// A set of types.
using Types = std::uint64_t;
template <class... Each>
constexpr Types types(Each... each) {
  return ((Types{1} << static_cast<int>(each)) | ...);
}
constexpr Types number_types = types(Type::int8, Type::int16, Type::int32, Type::int64, Type::float32, Type::float64);
constexpr Types object_types = ~types(Type::null);

/// Two words that own nothing: what a value points to lives in a `Heap`, the program or the request.
/// Integers of every width are held sign-extended, and a `float` as the `double` that equals it.
struct Value {
  static Value of_bits(Type type, std::int64_t bits) { return {type, 0, bits}; }
  static Value of_bool(bool value) { return of_bits(Type::boolean, value ? 1 : 0); }
  static Value of_int(std::int64_t value) { return of_bits(Type::int32, static_cast<std::int32_t>(value)); }
  static Value of_long(std::int64_t value) { return of_bits(Type::int64, value); }
  static Value of_float(float value) { return of_bits(Type::float32, std::bit_cast<std::int64_t>(double{value})); }
  static Value of_double(double value) { return of_bits(Type::float64, std::bit_cast<std::int64_t>(value)); }
  /// `text` is WTF-8, and is not copied.
  static Value of_text(std::string_view text) {
    Value value = of_object(Type::string, text.data());
    value.size = text.size();
    return value;
  }
  static Value of_object(Type type, const void* object) {
    return of_bits(type, reinterpret_cast<std::intptr_t>(object));
  }

  bool is_null() const { return type == Type::null; }
  double real() const { return std::bit_cast<double>(bits); }
  /// Of any number.
  double widened() const { return is_real(type) ? real() : static_cast<double>(bits); }
  std::string_view text() const { return {reinterpret_cast<const char*>(bits), size}; }
  template <class T>
  T& as() const {
    return *reinterpret_cast<T*>(bits);
  }

  Type type = Type::null;
  std::uint32_t size = 0;
  std::int64_t bits = 0;
};

/// As `===`, but any two equal primitives are the same.
inline bool is_same(Value a, Value b) { return a.type == b.type && a.bits == b.bits && a.size == b.size; }

/// The class of an `Object`, or else that of the type.
std::string_view class_name(Value value);

/// Throws the exception for using `value` as a `wanted`.
[[noreturn]] void fail_cast(Value value, std::string_view wanted);

}  // namespace troupe::painless
