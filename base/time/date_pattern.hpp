#pragma once

// The one engine that prints and reads dates, for mappings and for scripts. It behaves as Java's `DateTimeFormatter`.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/time/parsed_date.hpp"

namespace troupe {

/// As Java's, in its order.
enum class SignStyle : std::uint8_t { normal, always, never, not_negative, exceeds_pad };

/// One step of a pattern. Its texts belong to whoever holds the pattern.
struct DateElement {
  enum class Kind : std::uint8_t {
    literal,
    number,
    /// The last digits of a number that is at least `value`, as in "yy".
    reduced,
    /// Of the range of the field. It starts with `text`, if it has digits.
    fraction,
    name,
    day_period,
    /// `least` and `most` count its parts: hours, minutes, seconds. `text` stands for zero.
    offset,
    /// An offset after the locale's "GMT".
    gmt_offset,
    /// These read any zone. They print a zone that is no bare offset; any zone; a zone, or else the offset.
    region_id,
    zone_id,
    zone_or_offset,
    zone_name,
    generic_zone_name,
    /// In ISO 8601 and UTC, with `least` to `most` digits of a fraction, which come in groups of `value`.
    instant,
    /// The locale's pattern for the `FormatStyle`s `least` of the date and `most` of the time; either may be -1.
    localized,
    /// These two hold the next `length` elements. A `padded` one is filled with `text` up to `most` characters.
    optional,
    padded,
    // These only bear on reading.
    blanks,
    /// Drops what was read for the field, so that it may be read anew with another value.
    forget,
    default_value,
    case_sensitive,
    case_insensitive,
    strict,
    lenient,
  };

  Kind kind = Kind::literal;
  DateField field = DateField::year;
  /// How many digits.
  int least = 1;
  int most = 19;
  SignStyle sign = SignStyle::normal;
  TextStyle style = TextStyle::brief;
  /// Of an offset.
  bool colons = false;
  bool short_hours = false;
  /// Whether the widths hold even when reading leniently. A fixed name is short and English in every locale.
  bool fixed = false;
  /// The digits that a number leaves to the numbers of fixed width right after it, as the year does in "yyyyMMdd".
  int reserved = 0;
  std::uint32_t length = 0;
  std::int64_t value = 0;
  /// If not those of the locale.
  std::optional<WeekRules> weeks = std::nullopt;
  std::string_view text = {};
};

/// For `exponent` from 0 to 18.
constexpr std::int64_t power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

using DatePattern = std::span<const DateElement>;

/// Throws Java's error if `date` lacks a field, or a value does not fit.
std::string print_date(DatePattern pattern, const Temporal& date, const DateLocale& locale);

/// What is taken beyond what Java takes.
enum class Tolerance : std::uint8_t {
  none,
  /// An offset of any form, names as other versions of the CLDR spell them, and in the root locale, full English names.
  spelling,
  /// Also a zone's id for an offset, and a fraction of any length, as OpenSearch's named formats do.
  named,
};

struct DateScan {
  bool matched = false;
  /// Where in the text the match ends, or failed.
  std::size_t end = 0;
  /// How many ids and names of zones the text was compared with.
  std::size_t zones_tried = 0;
};

/// Matches `pattern` against the start of `text`, and adds what it says to `parsed`.
DateScan scan_date(DatePattern pattern, std::string_view text, const DateLocale& locale, Tolerance tolerance,
                   ParsedDate& parsed);

}  // namespace troupe
