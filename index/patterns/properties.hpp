#pragma once

// The sets of characters that Java's patterns have names for.

#include <unicode/uniset.h>

#include <optional>
#include <string_view>

namespace troupe::regex {

/// That of `\p{name}` under some `RegexFlag`s; none for an unknown name.
std::optional<icu::UnicodeSet> property_set(std::string_view name, int flags);
/// That of `\d`, `\W` and the like; none for another letter.
std::optional<icu::UnicodeSet> shorthand_set(UChar32 letter, int flags);
/// What `\w` holds under the flag `unicode_classes`.
const icu::UnicodeSet& unicode_word_characters();

}  // namespace troupe::regex
