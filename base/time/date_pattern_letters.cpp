// What the letters of Java's patterns stand for.

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/time/date_pattern_builder.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

/// A letter, and how often it stands in a row.
class PatternLetter {
 public:
  PatternLetter(char letter, int count) : letter_(letter), count_(count) {}

  DateElement element() const {
    using enum DateField;
    switch (letter_) {
      // clang-format off
      case 'G': return name(era);
      case 'u': return years(year);
      case 'y': return years(year_of_era);
      case 'Y': return years(week_year);
      case 'Q': case 'q': return count_ < 3 ? two_digits(quarter_of_year) : name(quarter_of_year);
      case 'M': case 'L': return count_ < 3 ? two_digits(month_of_year) : name(month_of_year);
      case 'w': return digits(week, 2);
      case 'W': return digits(week_of_month, 1);
      case 'F': at_most(1); return number_element(aligned_week_of_month);
      case 'D': return count_ == 1 ? number_element(day_of_year) : digits(day_of_year, 3);
      case 'd': return two_digits(day_of_month);
      case 'g': at_most(19); return number_element(modified_julian_day, count_);
      case 'e': case 'c': return count_ < 3 ? digits(day_in_week, count_) : name(day_of_week);
      case 'E': return name(day_of_week);
      case 'a': at_most(1); return name(am_pm_of_day);
      case 'B': return one_or_four(Kind::day_period, 5);
      case 'H': return two_digits(hour_of_day);
      case 'k': return two_digits(clock_hour_of_day);
      case 'K': return two_digits(hour_of_am_pm);
      case 'h': return two_digits(clock_hour_of_am_pm);
      case 'm': return two_digits(minute_of_hour);
      case 's': return two_digits(second_of_minute);
      case 'S': at_most(9); return {Kind::fraction, nano_of_second, count_, count_, SignStyle::not_negative};
      case 'A': return digits(milli_of_day, 19);
      case 'n': return digits(nano_of_second, 19);
      case 'N': return digits(nano_of_day, 19);
      case 'V': at_most(4); return {.kind = Kind::zone_id};
      case 'z': at_most(4); return {.kind = Kind::zone_name, .style = style()};
      case 'v': return one_or_four(Kind::generic_zone_name, 4);
      case 'O': case 'Z': return gmt_offset();
      default: throw illegal_argument("Unknown pattern letter: {}", letter_);
        // clang-format on
    }
  }

  void at_most(int limit) const {
    if (count_ > limit) throw illegal_argument("Too many pattern letters: {}", letter_);
  }

 private:
  using Kind = DateElement::Kind;

  TextStyle style() const {
    const TextStyle plain = count_ < 4 ? TextStyle::brief : count_ == 4 ? TextStyle::full : TextStyle::narrow;
    const bool standalone = letter_ == 'L' || letter_ == 'c' || letter_ == 'q';
    return static_cast<TextStyle>(static_cast<int>(plain) + (standalone ? 1 : 0));
  }

  DateElement name(DateField field) const {
    at_most(5);
    return {.kind = Kind::name, .field = field, .style = style()};
  }

  DateElement digits(DateField field, int most) const {
    at_most(most);
    return number_element(field, count_, most, SignStyle::not_negative);
  }

  DateElement two_digits(DateField field) const { return count_ == 1 ? number_element(field) : digits(field, 2); }

  DateElement years(DateField field) const {
    at_most(19);
    if (count_ != 2) return number_element(field, count_, 19, count_ < 4 ? SignStyle::normal : SignStyle::exceeds_pad);
    return {
        .kind = Kind::reduced, .field = field, .least = 2, .most = 2, .sign = SignStyle::not_negative, .value = 2000};
  }

  DateElement one_or_four(Kind kind, int most) const {
    if (count_ == 2 || count_ == 3 || count_ > most)
      throw illegal_argument("Wrong number of pattern letters: {}", letter_);
    return {.kind = kind, .style = style()};
  }

  DateElement gmt_offset() const {
    if (count_ != 1 && count_ != 4) throw illegal_argument("Pattern letter count must be 1 or 4: {}", letter_);
    return {
        .kind = Kind::gmt_offset, .least = count_ == 1 ? 1 : 2, .most = 3, .colons = true, .short_hours = count_ == 1};
  }

  char letter_;
  int count_;
};

}  // namespace

void DatePatternBuilder::letter(char letter, int count) {
  static constexpr std::array<std::string_view, 5> shapes{"+HHmm", "+HHMM", "+HH:MM", "+HHMMss", "+HH:MM:ss"};
  static constexpr std::array<std::string_view, 5> zeros{"+00", "+0000", "+00:00", "+0000", "+00:00"};
  const PatternLetter letters(letter, count);
  if (letter != 'X' && letter != 'x' && (letter != 'Z' || count == 4)) {
    add(letters.element());
    return;
  }
  letters.at_most(5);
  const std::size_t form = letter == 'Z' && count < 4 ? 1 : count - 1;
  offset(shapes[form], letter == 'x' || (letter == 'Z' && count < 4) ? zeros[form] : "Z");
}

void DatePatternBuilder::quoted(std::string_view& pattern) {
  const std::string_view whole = pattern;
  // Two quotes in a row stand for one, within quotes and without.
  do {
    const std::size_t end = pattern.find('\'', 1);
    if (end == std::string_view::npos)
      throw illegal_argument("Pattern ends with an incomplete string literal: {}", whole);
    const std::string_view text = pattern.substr(1, end - 1);
    const bool alone = text.empty() && pattern.size() == whole.size();
    pattern.remove_prefix(end + 1);
    if (!text.empty()) literal(text);
    if (alone || pattern.starts_with('\'')) literal("'");
  } while (pattern.starts_with('\''));
}

DatePatternBuilder& DatePatternBuilder::letters(std::string_view pattern) {
  for (std::string_view rest = pattern; !rest.empty();) {
    const char c = rest[0];
    std::size_t size = 1;
    if (absl::ascii_isalpha(c)) {
      size = std::min(rest.find_first_not_of(c), rest.size());
      const int count = static_cast<int>(std::min<std::size_t>(size, INT32_MAX));
      if (c != 'p') {
        letter(c, count);
      } else if (size < rest.size() && absl::ascii_isalpha(rest[size])) {
        pad_next(count, " ");
      } else {
        throw illegal_argument("Pad letter 'p' must be followed by valid pad pattern: {}", pattern);
      }
    } else if (c == '\'') {
      quoted(rest);
      continue;
    } else if (c == '[') {
      begin_optional();
    } else if (c == ']') {
      if (open_.empty()) throw illegal_argument("Pattern invalid as it contains ] without previous [");
      end_optional();
    } else if (c == '{' || c == '}' || c == '#') {
      throw illegal_argument("Pattern includes reserved character: '{}'", c);
    } else {
      size = utf8::boundary_from(rest, size);
      literal(rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  return *this;
}

}  // namespace troupe
