#pragma once

// Rows of a table of builtins whose types follow from C++'s.

#include <deque>
#include <type_traits>

#include "search/script/library/library.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {

template <class T>
constexpr Type primitive_type = std::is_same_v<T, bool>           ? Type::boolean
                                : std::is_same_v<T, std::int8_t>  ? Type::int8
                                : std::is_same_v<T, std::int16_t> ? Type::int16
                                : std::is_same_v<T, char16_t>     ? Type::character
                                : std::is_same_v<T, std::int32_t> ? Type::int32
                                : std::is_same_v<T, std::int64_t> ? Type::int64
                                : std::is_same_v<T, float>        ? Type::float32
                                : std::is_same_v<T, double>       ? Type::float64
                                                                  : Type::def;

template <class T>
Value primitive_value(T value) {
  static_assert(primitive_type<T> != Type::def);
  if constexpr (std::is_floating_point_v<T>) {
    return Value::of_bits(primitive_type<T>, std::bit_cast<std::int64_t>(double{value}));
  } else {
    return Value::of_bits(primitive_type<T>, value);
  }
}

/// The argument at `index`: a primitive, a `Value` as it is, or a text.
template <class T>
T argument(const Call& c, std::size_t index) {
  if constexpr (std::is_same_v<T, Value>) {
    return c[index];
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return c.text(index);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(convert(c[index], primitive_type<T>).real());
  } else {
    return static_cast<T>(convert(c[index], primitive_type<T>).bits);
  }
}

template <class Function, class Result, class... Parameters>
constexpr Builtin plain_builtin(std::string_view signatures, Receivers receivers, Result (* /*shape*/)(Parameters...)) {
  constexpr bool gives_text = std::is_same_v<Result, std::string>;
  const auto run = [](const Call& c) {
    const Result result = [&]<std::size_t... indices>(std::index_sequence<indices...>) {
      return Function()(argument<Parameters>(c, indices)...);
    }
    (std::index_sequence_for<Parameters...>());
    if constexpr (gives_text) {
      return c.heap().copy(result);
    } else {
      return primitive_value(result);
    }
  };
  return {signatures, receivers, run, gives_text ? Type::string : primitive_type<Result>};
}

/// A builtin from a lambda that takes `argument`s, and gives a primitive or a `std::string`.
template <class Function>
constexpr Builtin plain(std::string_view signatures, Function function, Receivers receivers = no_receiver) {
  return plain_builtin<Function>(signatures, receivers, +function);
}

template <auto value>
constexpr Builtin constant(std::string_view signatures) {
  return plain(signatures, [] { return value; });
}

/// For a result that is an `Integer` to the compiler, and not an `int`.
constexpr Builtin boxed(Builtin builtin) {
  // In the order of `Type`.
  constexpr std::array<std::string_view, 9> boxes = {"",        "Boolean", "Byte",  "Short", "Character",
                                                     "Integer", "Long",    "Float", "Double"};
  if (is_primitive(builtin.result)) builtin.result_class = boxes[static_cast<int>(builtin.result)];
  builtin.result = Type::def;
  return builtin;
}

template <class T>
constexpr Builtin hashing(std::string_view signature) {
  return {signature, no_receiver,
          [](const Call& c) { return Value::of_int(hash_code(convert(c[0], primitive_type<T>), c.meter())); },
          Type::int32};
}

template <class T>
int sign_of_order(const T& a, const T& b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

/// One table out of several, where each signature of a part gets its prefix: the name of a class and a dot.
struct StaticMembers {
  explicit StaticMembers(std::initializer_list<std::pair<std::string, std::span<const Builtin>>> parts) {
    for (const auto& [prefix, builtins] : parts) {
      for (const Builtin& builtin : builtins) {
        table.emplace_back(builtin).signatures = signatures.emplace_back(prefix + std::string(builtin.signatures));
      }
    }
  }

  std::deque<std::string> signatures;
  std::vector<Builtin> table;
};

}  // namespace troupe::painless
