#include "search/script/library/text/format_specifier.hpp"

#include <absl/strings/ascii.h>

#include "base/number_text.hpp"

namespace troupe::painless {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_one_of(char c, std::string_view all) { return all.find(c) != std::string_view::npos; }

std::string_view take_all_of(std::string_view& text, std::string_view signs) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(signs));
  text.remove_prefix(taken.size());
  return taken;
}

std::int32_t format_count(std::string_view digits, const ErrorKind& exception) {
  const std::optional<std::int32_t> count = parse_number<std::int32_t>(digits);
  if (!count) fail(exception, std::string(digits));
  return *count;
}

[[noreturn]] void fail_conversion(std::string_view conversion) {
  fail(unknown_format_conversion_exception, fmt::format("Conversion = '{}'", conversion));
}

/// In Java's order, since that decides which exception a specifier with several faults gets.
void check_specifier(const FormatSpecifier& s) {
  const auto refuse_precision = [&] {
    if (s.precision) fail(illegal_format_precision_exception, std::to_string(*s.precision));
  };
  const auto require_width = [&](bool needed) {
    if (needed && s.width == 0) fail(missing_format_width_exception, std::string(s.text));
  };
  const auto refuse_together = [&](bool clash) {
    if (clash) fail(illegal_format_flags_exception, fmt::format("Flags = '{}'", s.flags));
  };
  if (is_one_of(s.conversion, "bhs")) {
    if (s.conversion != 's') s.refuse_flags("#");
    require_width(s.has('-'));
    s.refuse_flags("+ 0,(");
  } else if (is_one_of(s.conversion, "ct")) {
    refuse_precision();
    if (s.conversion == 't' && !is_one_of(s.time_part, "HIklMNLQpsSTzZaAbBCdehjmRrcDFyY")) {
      fail_conversion(std::string{'t', s.time_part});
    }
    s.refuse_flags("#+ 0,(");
    require_width(s.has('-'));
  } else if (is_one_of(s.conversion, "%n")) {
    refuse_precision();
    if (s.conversion == 'n' && s.width != 0) fail(illegal_format_width_exception, std::to_string(s.width));
    refuse_together(!s.flags.empty() && (s.conversion == 'n' || s.flags != "-"));
    require_width(s.has('-'));
  } else {
    require_width(s.has('-') || s.has('0'));
    refuse_together((s.has('+') && s.has(' ')) || (s.has('-') && s.has('0')));
    if (is_one_of(s.conversion, "dox")) refuse_precision();
    if (s.conversion != 'f') s.refuse_flags(is_one_of(s.conversion, "dg") ? "#" : s.conversion == 'a' ? "(," : ",");
  }
}

}  // namespace

FormatSpecifier FormatSpecifier::take(std::string_view& format) {
  std::string_view rest = format.substr(1);
  const std::string_view first = rest.empty() ? "%" : rest.substr(0, 1);
  std::string_view index = take_all_of(rest, decimal_digits);
  if (!index.empty() && rest.starts_with('$')) {
    rest.remove_prefix(1);
  } else {
    index = {};
    rest = format.substr(1);
  }
  FormatSpecifier specifier;
  specifier.flags = take_all_of(rest, "-#+ 0,(<");
  const std::string_view width = take_all_of(rest, decimal_digits);
  const bool has_precision = rest.starts_with('.');
  rest.remove_prefix(has_precision ? 1 : 0);
  const std::string_view precision = take_all_of(rest, decimal_digits);
  const auto take_letter = [&] {
    if (rest.empty() || (!absl::ascii_isalpha(rest[0]) && rest[0] != '%')) fail_conversion(first);
    return std::exchange(rest, rest.substr(1))[0];
  };
  if (has_precision && precision.empty()) fail_conversion(first);
  const char conversion = take_letter();
  specifier.conversion = absl::ascii_tolower(conversion);
  specifier.upper = conversion != specifier.conversion;
  if (specifier.conversion == 't') specifier.time_part = take_letter();
  specifier.text = format.substr(0, format.size() - rest.size());
  format = rest;

  if (!index.empty()) specifier.argument = format_count(index, illegal_format_argument_index_exception);
  if (specifier.argument == 0) fail(illegal_format_argument_index_exception, "Illegal format argument index = 0");
  for (std::size_t i = 0; i < specifier.flags.size(); ++i) {
    if (specifier.flags.find(specifier.flags[i]) == i) continue;
    fail(duplicate_format_flags_exception, fmt::format("Flags = '{}'", specifier.flags[i]));
  }
  if (!width.empty()) specifier.width = format_count(width, illegal_format_width_exception);
  if (has_precision) specifier.precision = format_count(precision, illegal_format_precision_exception);
  if (!is_one_of(conversion, "bBhHsScCdoxXeEfgGaAtT%n")) fail_conversion({&conversion, 1});
  check_specifier(specifier);
  return specifier;
}

void FormatSpecifier::refuse_flags(std::string_view unfit) const {
  const std::size_t at = flags.find_first_of(unfit);
  if (at == std::string_view::npos) return;
  fail(format_flags_conversion_mismatch_exception, fmt::format("Conversion = {}, Flags = {}", conversion, flags[at]));
}

void FormatSpecifier::refuse(Value value) const {
  fail(illegal_format_conversion_exception,
       fmt::format("{} != {}", time_part != 0 ? time_part : conversion, class_name(value)));
}

}  // namespace troupe::painless
