#include "search/script/library/text/locale.hpp"

#include <absl/strings/ascii.h>

#include "base/glob.hpp"
#include "search/script/library/library.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

bool is_subtag(std::string_view text, std::size_t least, std::size_t most, bool (*allowed)(unsigned char)) {
  return text.size() >= least && text.size() <= most && std::ranges::all_of(text, allowed);
}
bool is_language_subtag(std::string_view text) { return is_subtag(text, 2, 8, absl::ascii_isalpha); }
bool is_script_subtag(std::string_view text) { return is_subtag(text, 4, 4, absl::ascii_isalpha); }
bool is_region_subtag(std::string_view text) {
  return is_subtag(text, 2, 2, absl::ascii_isalpha) || is_subtag(text, 3, 3, absl::ascii_isdigit);
}
bool is_variant_subtag(std::string_view text) {
  return is_subtag(text, !text.empty() && absl::ascii_isdigit(text[0]) ? 4 : 5, 8, absl::ascii_isalnum);
}

Value make_locale(Heap& heap, std::string language, std::string country, std::string_view variant,
                  std::string script = {}) {
  absl::AsciiStrToLower(&language);
  absl::AsciiStrToUpper(&country);
  absl::AsciiStrToLower(&script);
  if (!script.empty()) script[0] = absl::ascii_toupper(script[0]);
  // The codes that ISO 639 has withdrawn.
  if (language == "iw") language = "he";
  if (language == "ji") language = "yi";
  if (language == "in") language = "id";
  return make_object<Locale>(heap, heap.copy(language).text(), heap.copy(country).text(), heap.copy(variant).text(),
                             heap.copy(script).text());
}

Value new_locale(const Call& c) {
  return make_locale(c.heap(), std::string(c.text(0)), std::string(c.size() > 1 ? c.text(1) : ""),
                     c.size() > 2 ? c.text(2) : "");
}

/// Reads subtags until one is out of place.
Value locale_for_tag(const Call& c) {
  std::string_view rest = c.text(0);
  const auto take = [&](bool (*fits)(std::string_view)) {
    std::string subtag(rest.substr(0, rest.find('-')));
    if (!fits(subtag)) return std::string();
    rest.remove_prefix(std::min(rest.size(), subtag.size() + 1));
    return subtag;
  };
  std::string language = take(is_language_subtag);
  std::string script;
  std::string country;
  std::string variant;
  if (!language.empty()) {
    const std::string extended = take([](std::string_view text) { return is_subtag(text, 3, 3, absl::ascii_isalpha); });
    if (!extended.empty()) language = extended;
    script = take(is_script_subtag);
    country = take(is_region_subtag);
    for (std::string next; !(next = take(is_variant_subtag)).empty();) variant += (variant.empty() ? "" : "_") + next;
  }
  if (rest.size() > 2 && rest[1] == '-' && absl::ascii_isalpha(rest[0])) {
    fail(unsupported_operation_exception, fmt::format("the extension [{}] of a locale is not supported", rest));
  }
  return make_locale(c.heap(), language == "und" ? "" : language, country, variant, script);
}

using LocaleName = icu::UnicodeString& (icu::Locale::*)(const icu::Locale&, icu::UnicodeString&) const;

template <LocaleName name>
Value display_name(const Call& c) {
  c.meter().spend(2000);
  const Locale& locale = c.object<Locale>(0);
  const Locale& reader = c.size() > 1 ? c.object<Locale>(1) : Locale::standard();
  if (locale.language.empty() && locale.country.empty()) return Value::of_text("");
  icu::UnicodeString units;
  std::string text;
  (locale.to_icu().*name)((reader.language.empty() ? Locale::standard() : reader).to_icu(), units);
  return c.heap().copy(units.toUTF8String(text));
}

/// In English: "Chinese (Traditional, Taiwan)".
Value full_display_name(const Call& c) {
  const Locale& locale = c.object<Locale>(0);
  if (!locale.variant.empty()) {
    fail(unsupported_operation_exception, fmt::format("the name of the variant [{}] is not supported", locale.variant));
  }
  if (locale.language.empty()) return display_name<&icu::Locale::getDisplayCountry>(c);
  return display_name<&icu::Locale::getDisplayName>(c);
}

/// `code` is ICU's for a `part` of a locale, and is empty if it has none.
Value three_letters(const Call& c, std::string_view part, std::string_view code) {
  if (code.empty() && !part.empty()) {
    fail(missing_resource_exception, fmt::format("Couldn't find 3-letter code for {}", part));
  }
  return c.heap().copy(code);
}

Value iso3_language(const Call& c) {
  const std::string_view language = c.object<Locale>(0).language;
  return three_letters(c, language, language.size() == 3 ? language : Locale(language).to_icu().getISO3Language());
}

Value iso3_country(const Call& c) {
  const std::string_view country = c.object<Locale>(0).country;
  return three_letters(c, country, Locale("en", country).to_icu().getISO3Country());
}

/// The letters of a language, then those of a country.
template <char a = 0, char b = 0, char c = 0, char d = 0>
Value known_locale(const Call& /*call*/) {
  static constexpr std::array language{a, b, '\0'};
  static constexpr std::array country{c, d, '\0'};
  static const Locale locale(language.data(), country.data());
  return object_value(locale);
}

template <std::string_view Locale::*part>
Value locale_part(const Call& c) {
  return Value::of_text(c.object<Locale>(0).*part);
}

constexpr Builtin locale_table[] = {
    {"Locale.ROOT", no_receiver, [](const Call&) { return object_value(Locale::root()); }},
    {"Locale.ENGLISH|Locale.getDefault/0", no_receiver, [](const Call&) { return object_value(Locale::standard()); }},
    {"Locale.US", no_receiver, known_locale<'e', 'n', 'U', 'S'>},
    {"Locale.UK", no_receiver, known_locale<'e', 'n', 'G', 'B'>},
    {"Locale.CANADA", no_receiver, known_locale<'e', 'n', 'C', 'A'>},
    {"Locale.CANADA_FRENCH", no_receiver, known_locale<'f', 'r', 'C', 'A'>},
    {"Locale.FRENCH", no_receiver, known_locale<'f', 'r'>},
    {"Locale.FRANCE", no_receiver, known_locale<'f', 'r', 'F', 'R'>},
    {"Locale.GERMAN", no_receiver, known_locale<'d', 'e'>},
    {"Locale.GERMANY", no_receiver, known_locale<'d', 'e', 'D', 'E'>},
    {"Locale.ITALIAN", no_receiver, known_locale<'i', 't'>},
    {"Locale.ITALY", no_receiver, known_locale<'i', 't', 'I', 'T'>},
    {"Locale.JAPANESE", no_receiver, known_locale<'j', 'a'>},
    {"Locale.JAPAN", no_receiver, known_locale<'j', 'a', 'J', 'P'>},
    {"Locale.KOREAN", no_receiver, known_locale<'k', 'o'>},
    {"Locale.KOREA", no_receiver, known_locale<'k', 'o', 'K', 'R'>},
    {"Locale.CHINESE", no_receiver, known_locale<'z', 'h'>},
    {"Locale.CHINA|Locale.PRC|Locale.SIMPLIFIED_CHINESE", no_receiver, known_locale<'z', 'h', 'C', 'N'>},
    {"Locale.TAIWAN|Locale.TRADITIONAL_CHINESE", no_receiver, known_locale<'z', 'h', 'T', 'W'>},
    {"new Locale/1|new Locale/2|new Locale/3", no_receiver, new_locale},
    {"Locale.forLanguageTag/1", no_receiver, locale_for_tag},
    {"getLanguage/0", "Locale", locale_part<&Locale::language>, Type::string},
    {"getCountry/0", "Locale", locale_part<&Locale::country>, Type::string},
    {"getVariant/0", "Locale", locale_part<&Locale::variant>, Type::string},
    {"getScript/0", "Locale", locale_part<&Locale::script>, Type::string},
    {"toLanguageTag/0", "Locale", [](const Call& c) { return c.heap().copy(c.object<Locale>(0).tag()); }, Type::string},
    {"getISO3Language/0", "Locale", iso3_language, Type::string},
    {"getISO3Country/0", "Locale", iso3_country, Type::string},
    {"getDisplayName/0", "Locale", full_display_name, Type::string},
    {"getDisplayLanguage/0|getDisplayLanguage/1", "Locale", display_name<&icu::Locale::getDisplayLanguage>,
     Type::string},
    {"getDisplayCountry/0|getDisplayCountry/1", "Locale", display_name<&icu::Locale::getDisplayCountry>, Type::string},
};

}  // namespace

std::span<const Builtin> locale_builtins() { return locale_table; }

const Locale& Locale::root() {
  static const Locale locale("");
  return locale;
}

const Locale& Locale::standard() {
  static const Locale locale("en");
  return locale;
}

std::string Locale::tag() const {
  std::string text(is_language_subtag(language) ? language : "und");
  if (!script.empty()) text += fmt::format("-{}", script);
  if (is_region_subtag(country)) text += fmt::format("-{}", country);
  // From the first variant that a tag cannot hold, they are for private use.
  bool is_private = false;
  for (const std::string& part : split_list(variant, '_')) {
    if (!is_subtag(part, 1, 8, absl::ascii_isalnum)) break;
    if (!is_private && !is_variant_subtag(part)) {
      text += "-x-lvariant";
      is_private = true;
    }
    text += "-" + part;
  }
  return text;
}

icu::Locale Locale::to_icu() const {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale locale = icu::Locale::forLanguageTag(Locale(language, country, {}, script).tag(), status);
  return U_SUCCESS(status) != 0 ? locale : icu::Locale::getRoot();
}

bool Locale::equals(const Object& other, Meter& /*meter*/) const {
  const auto* that = dynamic_cast<const Locale*>(&other);
  return that != nullptr && language == that->language && country == that->country && variant == that->variant &&
         script == that->script;
}

std::int32_t Locale::hash_code(Meter& meter) const {
  const std::string parts = absl::AsciiStrToLower(fmt::format("{}{}{}", language, script, country)).append(variant);
  return painless::hash_code(Value::of_text(parts), meter);
}

std::string Locale::to_text(Meter& /*meter*/) const {
  if (language.empty() && country.empty()) return "";
  std::string text(language);
  if (!country.empty() || !variant.empty() || !script.empty()) text += fmt::format("_{}", country);
  if (!variant.empty()) text += fmt::format("_{}", variant);
  if (!script.empty()) text += fmt::format("_#{}", script);
  return text;
}

}  // namespace troupe::painless
