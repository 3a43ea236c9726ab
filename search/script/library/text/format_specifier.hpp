#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "search/script/library/library.hpp"
#include "search/script/library/text/locale.hpp"

namespace troupe::painless {

inline constexpr ErrorKind duplicate_format_flags_exception{400, "duplicate_format_flags_exception"};
inline constexpr ErrorKind format_flags_conversion_mismatch_exception{400,
                                                                      "format_flags_conversion_mismatch_exception"};
inline constexpr ErrorKind illegal_format_argument_index_exception{400, "illegal_format_argument_index_exception"};
inline constexpr ErrorKind illegal_format_code_point_exception{400, "illegal_format_code_point_exception"};
inline constexpr ErrorKind illegal_format_conversion_exception{400, "illegal_format_conversion_exception"};
inline constexpr ErrorKind illegal_format_flags_exception{400, "illegal_format_flags_exception"};
inline constexpr ErrorKind illegal_format_precision_exception{400, "illegal_format_precision_exception"};
inline constexpr ErrorKind illegal_format_width_exception{400, "illegal_format_width_exception"};
inline constexpr ErrorKind missing_format_argument_exception{400, "missing_format_argument_exception"};
inline constexpr ErrorKind missing_format_width_exception{400, "missing_format_width_exception"};
inline constexpr ErrorKind unknown_format_conversion_exception{400, "unknown_format_conversion_exception"};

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
