#pragma once

#include "base/time/date_pattern.hpp"

namespace troupe {

/// Matches a pattern's elements against a text from left to right. Only an optional section is ever undone. An element
/// that does not match leaves the position where it was.
class DateScanner {
 public:
  DateScanner(std::string_view text, const DateLocale& locale, Tolerance tolerance, ParsedDate& parsed)
      : rest_(text), locale_(locale), tolerance_(tolerance), parsed_(parsed) {}

  bool scan(DatePattern pattern);
  std::string_view rest() const { return rest_; }
  std::size_t zones_tried() const { return zones_tried_; }

 private:
  // date_scanner.cpp
  bool scan_one(const DateElement& element, DatePattern section);
  void optional(DatePattern section);
  bool padded(const DateElement& element, DatePattern section);
  bool literal(std::string_view text);
  bool number(const DateElement& element);
  bool fraction(const DateElement& element);
  bool name(const DateElement& element);
  bool day_period(const DateElement& element);
  bool instant(const DateElement& element);

  // date_scanner_zones.cpp
  std::optional<int> signed_offset(const DateElement& form);
  std::optional<int> offset(const DateElement& element);
  bool offset_field(const DateElement& element);
  bool zone(const DateElement& element);
  bool prefixed_zone(std::string_view prefix);

  /// How many bytes at the position spell `text`; 0 if they do not.
  std::size_t match(std::string_view text) const;
  /// The same for a name whose dots and spaces may be others or missing, and whose "sept" may be "sep".
  std::size_t match_respelt(std::string_view name) const;
  bool skip(std::string_view text) {
    const std::size_t size = match(text);
    rest_.remove_prefix(size);
    return size > 0;
  }
  int digits_ahead(int most) const;
  /// At most 19.
  std::uint64_t take_digits(int count);

  std::string_view rest_;
  const DateLocale& locale_;
  Tolerance tolerance_;
  ParsedDate& parsed_;
  std::size_t zones_tried_ = 0;
  bool strict_ = true;
  bool case_sensitive_ = true;
};

}  // namespace troupe
