#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/utf8.hpp"
#include "index/codec/term_dictionary.hpp"

namespace troupe {

/// Moves to the first term that is not less than `target`, which is greater than the current one.
inline void skip_to(TermDictionary::Cursor& cursor, std::string_view target) {
  // A few steps cost less than a search, and often suffice.
  for (int step = 0; step < 4; ++step) {
    cursor.next();
    if (!cursor.valid() || cursor.term() >= target) return;
  }
  cursor.seek(target);
}

/// Moves forward to the first term that is not less than the current one's first `kept` bytes followed by `code`.
inline void skip_to_branch(TermDictionary::Cursor& cursor, std::size_t kept, char32_t code) {
  std::string target(cursor.term().substr(0, kept));
  utf8::append(target, static_cast<UChar32>(code));
  skip_to(cursor, target);
}

}  // namespace troupe
