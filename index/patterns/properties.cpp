#include "index/patterns/properties.hpp"

#include <absl/strings/ascii.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <span>
#include <string>

#include "base/glob.hpp"
#include "index/patterns/java_regex.hpp"

namespace troupe::regex {
namespace {

using icu::UnicodeSet;

struct Property {
  /// Separated by spaces.
  std::string_view names;
  /// What stands between the brackets of a `UnicodeSet`.
  std::string_view members;
  /// If it has others when case is ignored.
  std::string_view caseless_members = {};
};

constexpr std::string_view cased = "[:Lowercase:][:Uppercase:][:Lt:]";
constexpr std::string_view word_members = "[:Alphabetic:][:M:][:Nd:][:Pc:][:Join_Control:]";
constexpr std::string_view hex_members = "[:Nd:][:Hex_Digit:]";

/// Spelled exactly so, beside the general categories.
constexpr Property plain_properties[] = {
    {"Lu", "[:Lu:]", "[:LC:]"},
    {"Ll", "[:Ll:]", "[:LC:]"},
    {"Lt", "[:Lt:]", "[:LC:]"},
    {"LD javaLetterOrDigit", "[:L:][:Nd:]"},
    {"L1", R"(\x00-\xFF)"},
    {"all", "[:Any:]"},
    {"ASCII", R"(\x00-\x7F)"},
    {"Alnum", "0-9A-Za-z"},
    {"Alpha", "A-Za-z"},
    {"Blank", R"(\x20\t)"},
    {"Cntrl", R"(\x00-\x1F\x7F)"},
    {"Digit", "0-9"},
    {"Graph", R"(\x21-\x7E)"},
    {"Lower", "a-z", "A-Za-z"},
    {"Upper", "A-Z", "A-Za-z"},
    {"Print", R"(\x20-\x7E)"},
    {"Punct", R"(\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E)"},
    {"Space", R"(\x20\t-\r)"},
    {"XDigit", "0-9A-Fa-f"},
    {"javaLowerCase", "[:Lowercase:]", cased},
    {"javaUpperCase", "[:Uppercase:]", cased},
    {"javaTitleCase", "[:Lt:]", cased},
    {"javaAlphabetic", "[:Alphabetic:]"},
    {"javaIdeographic", "[:Ideographic:]"},
    {"javaDigit", "[:Nd:]"},
    {"javaDefined", "[:Assigned:]"},
    {"javaLetter", "[:L:]"},
    {"javaJavaIdentifierStart", "[:L:][:Nl:][:Sc:][:Pc:]"},
    {"javaJavaIdentifierPart", R"([:L:][:Nl:][:Sc:][:Pc:][:Nd:][:Mc:][:Mn:][:Cf:]\x00-\x08\x0E-\x1B\x7F-\x9F)"},
    {"javaUnicodeIdentifierStart", R"([:ID_Start:]\u2E2F)"},
    {"javaUnicodeIdentifierPart", R"([:ID_Continue:]\u2E2F[:Cf:]\x00-\x08\x0E-\x1B\x7F-\x9F)"},
    {"javaIdentifierIgnorable", R"([:Cf:]\x00-\x08\x0E-\x1B\x7F-\x9F)"},
    {"javaSpaceChar", "[:Z:]"},
    {"javaWhitespace", R"([[:Z:]-[\xA0\u2007\u202F]]\t-\r\x1C-\x1F)"},
    {"javaISOControl", "[:Cc:]"},
    {"javaMirrored", "[:Bidi_Mirrored:]"},
};

/// In any case: after "Is", or under the flag `unicode_classes`.
constexpr Property posix_properties[] = {
    {"ALPHA", "[:Alphabetic:]"},
    {"LOWER", "[:Lowercase:]", cased},
    {"UPPER", "[:Uppercase:]", cased},
    {"SPACE", "[:White_Space:]"},
    {"PUNCT", "[:P:]"},
    {"XDIGIT", hex_members},
    {"ALNUM", "[:Alphabetic:][:Nd:]"},
    {"CNTRL", "[:Cc:]"},
    {"DIGIT", "[:Nd:]"},
    {"BLANK", R"([:Zs:]\t)"},
    {"GRAPH", "^[:Z:][:Cc:][:Cs:][:Cn:]"},
    {"PRINT", "^[:Zl:][:Zp:][:Cc:][:Cs:][:Cn:]"},
};

/// In any case, after "Is".
constexpr Property binary_properties[] = {
    {"ALPHABETIC", "[:Alphabetic:]"},
    {"ASSIGNED", "[:Assigned:]"},
    {"CONTROL", "[:Cc:]"},
    {"EMOJI", "[:Emoji:]"},
    {"EMOJI_PRESENTATION", "[:Emoji_Presentation:]"},
    {"EMOJI_MODIFIER", "[:Emoji_Modifier:]"},
    {"EMOJI_MODIFIER_BASE", "[:Emoji_Modifier_Base:]"},
    {"EMOJI_COMPONENT", "[:Emoji_Component:]"},
    {"EXTENDED_PICTOGRAPHIC", "[:Extended_Pictographic:]"},
    {"HEXDIGIT HEX_DIGIT", hex_members},
    {"IDEOGRAPHIC", "[:Ideographic:]"},
    {"JOINCONTROL JOIN_CONTROL", "[:Join_Control:]"},
    {"LETTER", "[:L:]"},
    {"LOWERCASE", "[:Lowercase:]", cased},
    {"UPPERCASE", "[:Uppercase:]", cased},
    {"TITLECASE", "[:Lt:]", cased},
    {"NONCHARACTERCODEPOINT NONCHARACTER_CODE_POINT", "[:Noncharacter_Code_Point:]"},
    {"PUNCTUATION", "[:P:]"},
    {"WHITESPACE WHITE_SPACE", "[:White_Space:]"},
    {"WORD", word_members},
};

icu::UnicodeString to_icu(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

UnicodeSet set_of(std::string_view members) {
  UErrorCode status = U_ZERO_ERROR;
  return {u'[' + to_icu(members) + u']', status};
}

std::optional<UnicodeSet> listed_set(std::span<const Property> table, std::string_view name, int flags) {
  for (const Property& property : table) {
    const std::vector<std::string> names = split_list(property.names, ' ');
    if (std::ranges::find(names, name) == names.end()) continue;
    const bool caseless = (flags & RegexFlag::case_insensitive) != 0 && !property.caseless_members.empty();
    return set_of(caseless ? property.caseless_members : property.members);
  }
  return std::nullopt;
}

/// Without a `value`, `property` is a binary one, a category or a script.
std::optional<UnicodeSet> icu_set(std::string_view property, std::string_view value) {
  UErrorCode status = U_ZERO_ERROR;
  UnicodeSet set;
  set.applyPropertyAlias(to_icu(property), to_icu(value), status);
  if (U_FAILURE(status) != 0) return std::nullopt;
  return set.removeAllStrings();
}

}  // namespace

std::optional<UnicodeSet> property_set(std::string_view name, int flags) {
  const std::string upper = absl::AsciiStrToUpper(std::string(name));
  std::optional<UnicodeSet> set;
  if (const std::size_t equals = name.find('='); equals != std::string_view::npos) {
    const std::string_view value = name.substr(equals + 1);
    if (upper.starts_with("GC=") || upper.starts_with("GENERAL_CATEGORY=")) {
      set = listed_set(plain_properties, value, flags);
    }
    return set || value.empty() ? set : icu_set(name.substr(0, equals), value);
  }
  if (name.starts_with("In")) {
    set = icu_set("blk", name.substr(2));
  } else if (name.starts_with("Is")) {
    name.remove_prefix(2);
    set = listed_set(binary_properties, upper.substr(2), flags);
    if (!set) set = listed_set(posix_properties, upper.substr(2), flags);
  } else if ((flags & RegexFlag::unicode_classes) != 0) {
    set = listed_set(posix_properties, upper, flags);
  }
  if (!set) set = listed_set(plain_properties, name, flags);
  // Categories and scripts. This also takes the names of Unicode's that Java lacks, such as a script without "Is".
  return set ? set : icu_set(name, {});
}

const UnicodeSet& unicode_word_characters() {
  static const UnicodeSet set = set_of(word_members);
  return set;
}

std::optional<UnicodeSet> shorthand_set(UChar32 letter, int flags) {
  // For each letter, without the flag `unicode_classes` and with it.
  constexpr std::string_view letters = "dswhv";
  static const UnicodeSet horizontal = set_of(R"([:Zs:]\t\u180E)");
  static const UnicodeSet vertical = set_of(R"(\n-\r\x85\u2028\u2029)");
  static const UnicodeSet sets[][2] = {{set_of("0-9"), set_of("[:Nd:]")},
                                       {set_of(R"(\x20\t-\r)"), set_of("[:White_Space:]")},
                                       {set_of("0-9A-Za-z_"), unicode_word_characters()},
                                       {horizontal, horizontal},
                                       {vertical, vertical}};
  if (letter < 'A' || letter > 'z') return std::nullopt;
  const std::size_t index = letters.find(absl::ascii_tolower(letter));
  if (index == std::string_view::npos) return std::nullopt;
  UnicodeSet set = sets[index][(flags & RegexFlag::unicode_classes) != 0 ? 1 : 0];
  return letter < 'a' ? set.complement() : set;
}

}  // namespace troupe::regex
