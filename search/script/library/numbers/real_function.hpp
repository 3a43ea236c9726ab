#pragma once

#include <span>

#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {

/// A builtin of one or two doubles that never fails, as a plan calls it.
struct RealFunction {
  /// Where it only rises, or only falls, with each argument.
  enum class Monotone { nowhere, everywhere, from_zero };

  Builtin builtin;
  double (*apply)(double, double);
  Monotone monotone;
};

template <double (*function)(double)>
constexpr RealFunction of_one_real(std::string_view signatures, RealFunction::Monotone monotone = {}) {
  return {plain(signatures, [](double a) { return function(a); }),
          [](double a, double /*unused*/) { return function(a); }, monotone};
}

template <double (*function)(double, double)>
constexpr RealFunction of_two_reals(std::string_view signatures, RealFunction::Monotone monotone = {}) {
  return {plain(signatures, [](double a, double b) { return function(a, b); }), function, monotone};
}

/// The builtins of a table, for a `Package`.
template <const auto& functions>
std::span<const Builtin> builtins_of() {
  static constexpr auto builtins = []<std::size_t... place>(std::index_sequence<place...>) {
    return std::array{functions[place].builtin...};
  }
  (std::make_index_sequence<std::size(functions)>());
  return builtins;
}

std::span<const RealFunction> math_functions();
std::span<const RealFunction> score_functions();

}  // namespace troupe::painless
