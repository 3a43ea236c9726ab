#pragma once

// Which characters count as one when case is ignored.

#include <unicode/uchar.h>
#include <unicode/uniset.h>

namespace troupe {

/// Two characters are the same letter to Java if this is the same for both.
inline UChar32 folded_case(UChar32 code) { return u_tolower(u_toupper(code)); }

/// `code` and all that are the same letter: for `k`, also `K` and the Kelvin sign.
icu::UnicodeSet same_letters(UChar32 code);
/// The characters from `first` to `last`, and those whose upper or folded case is among them.
icu::UnicodeSet caseless_range(UChar32 first, UChar32 last);

}  // namespace troupe
