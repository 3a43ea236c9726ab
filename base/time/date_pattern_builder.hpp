#pragma once

#include <memory_resource>
#include <string_view>
#include <vector>

#include "base/time/date_pattern.hpp"

namespace troupe {

/// Puts a pattern together, as Java's `DateTimeFormatterBuilder`. The texts that it is given must outlive the pattern.
/// Its methods throw a 400 for what makes no pattern.
class DatePatternBuilder {
 public:
  explicit DatePatternBuilder(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : elements_(memory), open_(memory) {}

  /// Letters, quotes and brackets, as "yyyy-MM-dd['T'HH]".
  DatePatternBuilder& letters(std::string_view pattern);
  DatePatternBuilder& add(const DateElement& element);
  DatePatternBuilder& add(DatePattern other);
  DatePatternBuilder& literal(std::string_view text) { return add({.text = text}); }
  /// `shape` is as "+HH:MM:ss", where the parts in small letters are left out if they are zero.
  DatePatternBuilder& offset(std::string_view shape, std::string_view zero);
  /// Pads the next element.
  DatePatternBuilder& pad_next(int width, std::string_view fill);
  DatePatternBuilder& begin_optional();
  DatePatternBuilder& end_optional();

  /// Ends the optional sections that are open. The pattern lasts until the builder changes.
  DatePattern finish();

  /// Adds the quoted text that starts `pattern`, and takes it off.
  void quoted(std::string_view& pattern);

 private:
  void letter(char letter, int count);
  void push(const DateElement& element);
  /// Ends the paddings that waited for the element that is now whole.
  void end_padding();
  void end_section();

  std::pmr::vector<DateElement> elements_;
  /// Optional and padded sections.
  std::pmr::vector<std::size_t> open_;
  /// The number that leaves digits to those that follow it directly.
  std::optional<std::size_t> leading_number_;
};

DateElement number_element(DateField field, int least = 1, int most = 19, SignStyle sign = SignStyle::normal);

/// The pattern that a `localized` element stands for.
std::string localized_pattern(const DateElement& element, const DateLocale& locale);

}  // namespace troupe
