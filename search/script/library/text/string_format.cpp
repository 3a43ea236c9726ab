// `String.format`.

#include <unicode/uchar.h>

#include "search/script/library/text/format_specifier.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

std::string format_character(const FormatSpecifier& specifier, Value value) {
  if (!is_integral(value.type) || value.type == Type::int64) specifier.refuse(value);
  if (value.bits < 0 || value.bits > UCHAR_MAX_VALUE) {
    fail(illegal_format_code_point_exception,
         fmt::format("Code point = {:#x}", static_cast<std::uint32_t>(value.bits)));
  }
  return from_units(code_point_units(static_cast<std::int32_t>(value.bits)));
}

/// Before it is cut to the precision.
std::string format_plainly(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine) {
  if (specifier.conversion == 's') specifier.refuse_flags("#");
  if (specifier.conversion == 'b')
    return value.is_null() || (value.type == Type::boolean && value.bits == 0) ? "false" : "true";
  if (value.is_null()) return "null";
  switch (specifier.conversion) {  // clang-format off
    case 'h': return fmt::format("{:x}", static_cast<std::uint32_t>(hash_code(value, machine.meter)));
    case 'c': return format_character(specifier, value);
    case 't': return format_time(specifier, value, locale, machine);
    default: return to_text(value, machine.meter);
  }  // clang-format on
}

std::string format_value(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine) {
  const auto converts = [&](std::string_view any) { return any.find(specifier.conversion) != std::string_view::npos; };
  if (!value.is_null() && converts("dox")) return format_integer(specifier, value, locale, machine);
  if (!value.is_null() && converts("efga")) return format_real(specifier, value, locale, machine);
  std::string text = format_plainly(specifier, value, locale, machine);
  if (specifier.precision && std::cmp_less(*specifier.precision, unit_count(text))) {
    text = from_units(to_units(text).substr(0, *specifier.precision));
  }
  return specifier.upper ? upper_case(text, locale, machine.meter) : text;
}

/// Hands out the arguments by the three ways in which a specifier can name one.
class FormatArguments {
 public:
  /// For a null array, all are null.
  explicit FormatArguments(const Values* values) : values_(values) {}

  Value of(const FormatSpecifier& specifier) {
    if (!specifier.has('<')) last_ = specifier.argument ? *specifier.argument : ++in_turn_;
    if (last_ == 0 || (values_ != nullptr && last_ > values_->size())) {
      fail(missing_format_argument_exception, fmt::format("Format specifier '{}'", specifier.text));
    }
    return values_ == nullptr ? Value{} : (*values_)[last_ - 1];
  }

 private:
  const Values* values_;
  /// These count from 1.
  std::size_t last_ = 0;
  std::size_t in_turn_ = 0;
};

/// Calls `plain` for each text between specifiers, and `item` for each of those.
void read_format(std::string_view format, Meter& meter, const auto& plain, const auto& item) {
  while (!format.empty()) {
    meter.spend(20);
    const std::string_view text = format.substr(0, format.find('%'));
    plain(text);
    format.remove_prefix(text.size());
    if (!format.empty()) item(FormatSpecifier::take(format));
  }
}

Value format_string(const Call& c) {
  const std::size_t last = c.size() - 1;
  const Locale& locale = last == 1 || c[0].is_null() ? Locale::standard() : c.object<Locale>(0);
  FormatArguments arguments(c[last].is_null() ? nullptr : &objects_of(c, last).items);
  const std::string_view format = c.text(last - 1);
  // A fault in the pattern comes before any in the arguments.
  read_format(
      format, c.meter(), [](std::string_view) {}, [](const FormatSpecifier&) {});
  std::string out;
  read_format(
      format, c.meter(), [&](std::string_view text) { out += text; },
      [&](const FormatSpecifier& specifier) {
        check_text_size(out.size() + specifier.width);
        const std::string text = specifier.conversion == '%' ? "%"
                                 : specifier.conversion == 'n'
                                     ? "\n"
                                     : format_value(specifier, arguments.of(specifier), locale, c.machine);
        const std::size_t spaces = specifier.width - std::min<std::size_t>(specifier.width, unit_count(text));
        c.meter().spend(text.size() + spaces / 64);
        out.append(specifier.has('-') ? 0 : spaces, ' ').append(text).append(specifier.has('-') ? spaces : 0, ' ');
      });
  return c.heap().copy(with_pairs_joined(std::move(out)));
}

constexpr Builtin string_format_table[] = {
    {"String.format/2|String.format/3", no_receiver, format_string, Type::string}};

}  // namespace

std::span<const Builtin> string_format_builtins() { return string_format_table; }

}  // namespace troupe::painless
