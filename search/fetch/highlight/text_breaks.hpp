#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace troupe {

/// Where the sentences or the words of a text end. OpenSearch cuts fragments with Java's `BreakIterator`, whose rules
/// are not those of UAX #29 and so not ICU's; these are Java's.
class TextBreaks {
 public:
  static TextBreaks sentences(std::u16string_view text);
  static TextBreaks words(std::u16string_view text);

  /// The last break before `offset`, or the text's start.
  std::int32_t before(std::int64_t offset) const;
  /// The first break after `offset`, or the text's end.
  std::int32_t after(std::int64_t offset) const;

 private:
  explicit TextBreaks(std::vector<std::int32_t> offsets) : offsets_(std::move(offsets)) {}

  /// Ascending, from 0 to the text's size.
  std::vector<std::int32_t> offsets_;
};

}  // namespace troupe
