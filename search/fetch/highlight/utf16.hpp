#pragma once

// Clients, like OpenSearch, count offsets and sizes in UTF-16 units; the index counts bytes.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// A text in UTF-16.
class Utf16Text {
 public:
  /// `text` is UTF-8.
  explicit Utf16Text(std::string_view text);

  std::u16string_view units() const { return units_; }
  std::int32_t size() const { return static_cast<std::int32_t>(units_.size()); }
  /// The offset in units of an offset in the UTF-8 text.
  std::int32_t offset_of(std::size_t byte) const;
  /// The units [from, to) in UTF-8. An end within a surrogate pair moves back to the pair's start.
  std::string utf8(std::int32_t from, std::int32_t to) const;

 private:
  std::u16string units_;
  /// By byte; empty for ASCII.
  std::vector<std::int32_t> offsets_;
};

}  // namespace troupe
