#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "search/script/painless/limits.hpp"

namespace troupe::painless {

/// Remembers where the UTF-16 units of the last few long texts are, so that a loop over one takes linear time.
/// It knows a text by its address, and so also one that has grown in place. Each byte is read, and paid for, once.
class UnitIndex {
 public:
  /// The start of a character, and the number of units before it.
  struct Mark {
    std::size_t offset = 0;
    std::size_t units = 0;
  };

  explicit UnitIndex(Meter& meter) : meter_(meter) {}

  /// As `unit_count`.
  std::size_t length(std::string_view text);
  /// As `byte_offset`.
  std::size_t offset(std::string_view text, std::size_t index);
  /// At the unit at `index` or shortly before; near the end if there is no such unit.
  Mark mark_before(std::string_view text, std::size_t index);
  /// Must come before the memory of any text is used for another.
  void clear() { used_ = 0; }

 private:
  static constexpr std::size_t block_bytes = 128;

  struct Entry {
    const char* text = nullptr;
    /// For each block that has been reached, the units of the characters that start before it.
    std::vector<std::uint32_t> units_before;
  };

  Entry& entry_for(const char* text);

  Meter& meter_;
  /// The one that was used last comes first.
  std::array<Entry, 8> entries_;
  std::size_t used_ = 0;
};

}  // namespace troupe::painless
