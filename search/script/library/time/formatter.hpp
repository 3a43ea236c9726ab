#pragma once

#include <functional>

#include "base/time/iso_patterns.hpp"
#include "search/script/library/time/time_library.hpp"

namespace troupe::painless {

inline constexpr EnumClass format_style_class{{"java.time.format.FormatStyle", "Enum Comparable"},
                                              "FULL LONG MEDIUM SHORT"};

/// `DateTimeFormatter`.
class Formatter final : public Object {
 public:
  static constexpr std::string_view java_name = "java.time.format.DateTimeFormatter";
  static constexpr ObjectClass object_class{java_name, ""};

  /// `pattern` is static, in the heap or kept by the machine.
  explicit Formatter(DatePattern pattern, const Locale& locale = Locale::standard())
      : pattern(pattern), locale(&locale) {}
  static Formatter of(IsoPattern which);

  Value format(const Call& call, Temporal date) const;
  /// Gives what `text` says to `take`. If that throws, the text counts as unreadable too.
  Value parse(const Call& call, std::string_view text, const std::function<Value(const ParsedDate&)>& take) const;

  const ObjectClass& java_class() const override { return object_class; }

  DatePattern pattern;
  const Locale* locale;
  std::optional<TimeZone> zone;
  ResolverStyle resolver = ResolverStyle::smart;
};

/// What `DateTimeFormatter.parse` returns.
class ParsedObject final : public Object {
 public:
  static constexpr ObjectClass object_class{"java.time.format.Parsed", "TemporalAccessor"};

  explicit ParsedObject(const ParsedDate& parsed) : parsed(parsed) {}

  const ObjectClass& java_class() const override { return object_class; }

  ParsedDate parsed;
};

/// A copy that lasts as long as the run.
DatePattern pattern_in_heap(const Call& call, DatePattern pattern);
/// The element for the `FormatStyle`s of a date and a time, of which one may be null.
DateElement localized_element(Value date_style, Value time_style);
/// What a `TemporalQuery` or a lambda finds in a `TemporalAccessor`.
Value queried(const Call& call, Value accessor, Value query);

}  // namespace troupe::painless
