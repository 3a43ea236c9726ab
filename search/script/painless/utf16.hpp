#pragma once

// Strings are held in WTF-8, but a script counts, indexes and orders them in Java's UTF-16 units.

#include <cstddef>
#include <string>
#include <string_view>

namespace troupe::painless {

std::size_t unit_count(std::string_view text);
/// Where the unit at `index` starts. An index between the halves of a surrogate pair moves past the pair.
std::size_t byte_offset(std::string_view text, std::size_t index);
std::u16string to_units(std::string_view text);
std::string from_units(std::u16string_view units);
/// As `String.compareTo`.
int compare_units(std::string_view a, std::string_view b);

/// Whether `text` starts with the second half of a surrogate pair, or ends with the first.
inline bool starts_with_half(std::string_view text) {
  return text.size() >= 3 && text[0] == '\xED' && static_cast<unsigned char>(text[1]) >= 0xB0;
}
inline bool ends_with_half(std::string_view text) {
  return text.size() >= 3 && text[text.size() - 3] == '\xED' && (text[text.size() - 2] & 0xF0) == 0xA0;
}
/// Makes one character of two halves that have come to stand side by side.
std::string with_pairs_joined(std::string text);
/// UTF-8, for what leaves a script: a lone half becomes `substitute`.
std::string well_formed(std::string text, char16_t substitute = 0xFFFD);

/// As `String.trim`.
std::string_view trimmed(std::string_view text);
/// Throws for a text that is growing too large for any script's heap.
void check_text_size(std::size_t bytes);

}  // namespace troupe::painless
