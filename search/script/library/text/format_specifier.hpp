#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "search/script/library/library.hpp"
#include "search/script/library/text/locale.hpp"

namespace troupe::painless {

/// One item of a pattern of `String.format`, such as "%2$,10.2f".
struct FormatSpecifier {
  /// Takes one, with its percent sign, from the start of `format`. Throws if its parts do not go together.
  static FormatSpecifier take(std::string_view& format);

  bool has(char flag) const { return flags.find(flag) != std::string_view::npos; }
  /// These throw Java's exceptions: for having any of the `unfit` flags, and for a value of the wrong class.
  void refuse_flags(std::string_view unfit) const;
  [[noreturn]] void refuse(Value value) const;

  /// As written.
  std::string_view text;
  /// From 1.
  std::optional<std::int32_t> argument;
  std::string_view flags;
  std::int32_t width = 0;
  std::optional<std::int32_t> precision;
  /// In lower case.
  char conversion = 0;
  bool upper = false;
  /// What follows the conversion `t`.
  char time_part = 0;
};

// These print a value that is not null, and do not pad it with spaces.

// format_numbers.cpp
std::string format_integer(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine);
std::string format_real(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine);
// format_times.cpp
std::string format_time(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine);

}  // namespace troupe::painless
