#include "base/time/iso_patterns.hpp"

#include <vector>

#include "base/time/date_pattern_builder.hpp"

namespace troupe {
namespace {

class IsoPatternBuilder {
 public:
  explicit IsoPatternBuilder(IsoPattern which) {
    using enum IsoPattern;
    if (which != local_date && which != local_time && which < year) set(Kind::case_insensitive);
    switch (which) {
      // clang-format off
      case basic_date: digits(DateField::year, 4).letters("MMdd["); lenient_offset("+HHMMss"); break;
      case date: day().letters("[XXXXX"); break;
      case date_time: day_and_time().letters("[XXXXX"); region(); break;
      case instant: b_.add({.kind = Kind::instant, .least = 0, .most = 9, .value = 3}); break;
      case local_date: day(); break;
      case local_date_time: day_and_time(); break;
      case local_time: clock(); break;
      case offset_date: day().letters("XXXXX"); break;
      case offset_date_time: day_and_time(); lenient_offset("+HH:MM:ss"); break;
      case offset_time: clock().letters("XXXXX"); break;
      case ordinal_date: long_year(DateField::year).letters("-DDD[XXXXX"); break;
      case time: clock().letters("[XXXXX"); break;
      case week_date: week(); break;
      case zoned_date_time: day_and_time(); lenient_offset("+HH:MM:ss"); region(); break;
      case rfc_1123: mail(); break;
      case year: set(Kind::lenient).add(number_element(DateField::year, 1, 10)); break;
      case year_month: long_year(DateField::year).letters("-MM"); break;
      case month_day: b_.letters("--MM-dd"); break;
      case whole_seconds: day().letters("'T'HH:mm:ss"); break;
        // clang-format on
    }
  }

  std::vector<DateElement> elements() {
    const DatePattern pattern = b_.finish();
    return {pattern.begin(), pattern.end()};
  }

 private:
  using Kind = DateElement::Kind;

  DatePatternBuilder& set(Kind kind) { return b_.add({.kind = kind}); }
  DatePatternBuilder& digits(DateField field, int count) {
    return b_.add(number_element(field, count, count, SignStyle::not_negative));
  }
  DatePatternBuilder& long_year(DateField field) {
    return b_.add(number_element(field, 4, 10, SignStyle::exceeds_pad));
  }
  DatePatternBuilder& day() { return long_year(DateField::year).letters("-MM-dd"); }

  DatePatternBuilder& clock() {
    b_.letters("HH:mm[:ss[");
    return b_.add({.kind = Kind::fraction, .field = DateField::nano_of_second, .least = 0, .most = 9, .text = "."})
        .letters("]]");
  }

  DatePatternBuilder& day_and_time() {
    day().literal("T");
    return clock();
  }

  void lenient_offset(std::string_view shape) {
    set(Kind::lenient).offset(shape, "Z");
    set(Kind::strict);
  }

  void region() {
    b_.letters("['['");
    set(Kind::case_sensitive).add({.kind = Kind::region_id}).literal("]");
  }

  void week() {
    long_year(DateField::iso_week_year).literal("-W");
    digits(DateField::iso_week, 2).literal("-");
    digits(DateField::day_of_week, 1).letters("[XXXXX");
  }

  void mail() {
    set(Kind::lenient).begin_optional().add({.kind = Kind::name, .field = DateField::day_of_week, .fixed = true});
    b_.letters(", ]").add(number_element(DateField::day_of_month, 1, 2, SignStyle::not_negative)).literal(" ");
    b_.add({.kind = Kind::name, .field = DateField::month_of_year, .fixed = true}).literal(" ");
    digits(DateField::year, 4).letters(" HH:mm[:ss] ").offset("+HHMM", "GMT");
  }

  DatePatternBuilder b_;
};

}  // namespace

DatePattern iso_pattern(IsoPattern which) {
  static const auto patterns = [] {
    std::vector<std::vector<DateElement>> all;
    for (int i = 0; i <= static_cast<int>(IsoPattern::whole_seconds); ++i) {
      all.push_back(IsoPatternBuilder(static_cast<IsoPattern>(i)).elements());
    }
    return all;
  }();
  return patterns[static_cast<std::size_t>(which)];
}

}  // namespace troupe
