// `MessageFormat.format`, with its formats `number`, `choice`, `date` and `time`.

#include <absl/strings/ascii.h>

#include <cmath>

#include "base/number_text.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/numbers/decimal_format.hpp"
#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/library/time/legacy/legacy.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr int max_choice_depth = 50;

bool is_any_number(Value value) {
  return (types(value.type) & number_types) != 0 || object_if<BigNumber>(value) != nullptr;
}

/// Takes text up to one of the `stops` that is not in quotes. Two quotes stand for one.
std::string take_unquoted(std::string_view& rest, std::initializer_list<std::string_view> stops) {
  std::string text;
  const auto stops_here = [&](std::string_view stop) { return rest.starts_with(stop); };
  for (bool quoted = false; !rest.empty() && (quoted || std::ranges::none_of(stops, stops_here));
       rest.remove_prefix(1)) {
    if (rest.starts_with("''")) {
      rest.remove_prefix(1);
    } else if (rest[0] == '\'') {
      quoted = !quoted;
      continue;
    }
    text += rest[0];
  }
  return text;
}

/// Of a style such as "0#none|1#one|1<many", the last text whose limit `number` reaches, or else the first.
std::string chosen_text(std::string_view style, double number) {
  std::optional<std::string> chosen;
  for (double previous = NAN; !style.empty(); style.remove_prefix(style.empty() ? 0 : 1)) {
    const std::string bound = take_unquoted(style, {"#", "<", "≤"});
    if (style.empty()) break;
    double limit = bound == "∞" ? HUGE_VAL : bound == "-∞" ? -HUGE_VAL : parse_real<double>(bound);
    if (style[0] == '<' && std::isfinite(limit)) limit = std::nextafter(limit, HUGE_VAL);
    if (limit <= std::exchange(previous, limit))
      throw illegal_argument("Incorrect order of intervals, must be in ascending order");
    style.remove_prefix(byte_offset(style, 1));
    std::string text = take_unquoted(style, {"|"});
    if (!chosen || number >= limit) chosen = std::move(text);
  }
  if (!chosen) throw illegal_argument("Choice Pattern incorrect");
  return *chosen;
}

class MessageWriter {
 public:
  explicit MessageWriter(const Call& call)
      : call_(call), values_(call[1].is_null() ? nullptr : &objects_of(call, 1).items) {}

  void write(std::string_view pattern, int depth) {
    if (depth > max_choice_depth) fail(limit_error, "The choices of a message are nested too deeply.");
    call_.meter().spend(pattern.size());
    while (out += take_unquoted(pattern, {"{"}), !pattern.empty()) {
      write_element(take_element(pattern), depth);
      check_text_size(out.size());
    }
  }

  std::string out;

 private:
  /// The index, the type and the style in "{0,number,#.#}". Their quotes are left to the format.
  static std::array<std::string, 3> take_element(std::string_view& pattern) {
    std::array<std::string, 3> parts;
    std::size_t part = 0;
    int open = 0;
    bool quoted = false;
    for (std::size_t i = 1; i < pattern.size(); ++i) {
      const char c = pattern[i];
      quoted = quoted != (c == '\'');
      open += quoted ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
      if (open < 0) {
        pattern.remove_prefix(i + 1);
        return parts;
      }
      if (!quoted && c == ',' && part < 2) {
        ++part;
      } else {
        parts[part] += c;
      }
    }
    throw illegal_argument("Unmatched braces in the pattern.");
  }

  void write_element(const std::array<std::string, 3>& parts, int depth) {
    const int index = parse_number<int>(parts[0]).value_or(-1);
    if (index < 0) throw illegal_argument("can't parse argument number: {}", parts[0]);
    const std::string type = absl::AsciiStrToLower(absl::StripAsciiWhitespace(parts[1]));
    if (!type.empty() && type != "number" && type != "choice" && type != "date" && type != "time")
      throw illegal_argument("unsupported format type: {}", parts[1]);
    if (values_ == nullptr || index >= std::ssize(*values_)) {
      out += fmt::format("{{{}}}", index);
      return;
    }
    const Value value = (*values_)[index];
    const auto* date = object_if<LegacyDate>(value);
    if (!value.is_null() && (type == "date" || type == "time" || (type.empty() && date != nullptr))) {
      if (date == nullptr && !is_number(value.type)) throw illegal_argument("Cannot format given Object as a Date");
      out += date_text(date != nullptr ? date->millis : convert(value, Type::int64, true).bits, type, parts[2]);
    } else if (value.is_null() || (type.empty() && !is_any_number(value))) {
      out += to_text(value, call_.meter());
    } else if (type != "choice") {
      out += number_format(type.empty() ? "" : parts[2]).format(value, call_.meter());
    } else {
      if (!is_any_number(value)) throw illegal_argument("Cannot format given Object as a Number");
      const std::string text = chosen_text(parts[2], unboxed(value).widened());
      text.find('{') == std::string::npos ? void(out += text) : write(text, depth + 1);
    }
  }

  /// Without a `type`, both the date and the time.
  std::string date_text(std::int64_t millis, std::string_view type, const std::string& style) const {
    const DateLocale& locale = date_locale(call_, Locale::standard());
    const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(style));
    constexpr std::array<std::string_view, 4> names{"full", "long", "medium", "short"};
    const auto* const found = std::ranges::find(names, type.empty() ? "short" : name.empty() ? "medium" : name);
    const auto length = static_cast<FormatStyle>(found - names.begin());
    const auto unless = [&](std::string_view other) { return type == other ? std::nullopt : std::optional(length); };
    const std::string letters = found == names.end() ? style : locale.pattern(unless("time"), unless("date"));
    call_.meter().spend(2 * date_text_steps + 16 * letters.size());
    return print_legacy_date(letters, millis, default_zone(), locale);
  }

  DecimalFormat number_format(const std::string& style) const {
    using Style = DecimalFormat::Style;
    const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(style));
    if (name.starts_with("compact_")) throw illegal_argument("unsupported format style: {}", style);
    const Style known = name == "integer"    ? Style::integer
                        : name == "percent"  ? Style::percent
                        : name == "currency" ? Style::currency
                                             : Style::number;
    DecimalFormat format = DecimalFormat::of(known, Locale::standard(), call_.machine);
    if (known == Style::number && !name.empty()) format.apply_pattern(style, call_.heap());
    return format;
  }

  const Call& call_;
  const Values* values_;
};

Value format_message(const Call& c) {
  MessageWriter writer(c);
  writer.write(c.text(0), 0);
  return c.heap().copy(with_pairs_joined(std::move(writer.out)));
}

constexpr Builtin message_format_table[] = {{"MessageFormat.format/2", no_receiver, format_message, Type::string}};

}  // namespace

std::span<const Builtin> message_format_builtins() { return message_format_table; }

}  // namespace troupe::painless
