#pragma once

// Most of a log line's source repeats its columns. Such a value is left out, and a hole says how to write it again.
//
//   entry: (text | 01 hole+1:varint | 01 00)...        the last stands for the byte 01 itself

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/fields.hpp"
#include "index/segment/segment_field.hpp"

namespace troupe {

/// One way to write a column's value as text. Files hold these, so what each writes never changes.
struct Spelling {
  enum class Form : std::uint8_t {
    /// The term of an ordinal.
    term,
    integer,
    boolean,
    /// The shortest decimal without an exponent that reads back as the double, as the float, or as the float widened.
    float64,
    float32,
    float32_widened,
    /// The first `width` characters of "2024-03-05T14:00:00.123", for milliseconds since 1970.
    date,
  };

  /// Appends nothing if the value has no such spelling.
  void append(const SegmentField& field, std::int64_t value, std::string& out) const;
  bool operator==(const Spelling&) const = default;

  Form form = Form::term;
  /// For a date.
  std::uint8_t width = 0;
  std::uint8_t separator = 0;
  std::int32_t offset_seconds = 0;
  TROUPE_FIELDS(form, width, separator, offset_seconds)
};

/// Stands for `lead`, and then the document's one value in `field`.
struct Hole {
  static constexpr char mark = '\1';

  std::string lead;
  std::string field;
  Spelling spelling;
  TROUPE_FIELDS(lead, field, spelling)
};

}  // namespace troupe
