#pragma once

// What this folder reads from ICU's data that ICU has no class for.

#include <unicode/resbund.h>
#include <unicode/utypes.h>

#include <string>
#include <vector>

namespace troupe {

constexpr const char* zone_resources = U_ICUDATA_NAME "-zone";

inline std::string utf8_of(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// The text or texts at `path` of a locale, or of the nearest parent that has any. A null `tree` is the main one.
inline std::vector<std::string> locale_texts(const char* tree, const icu::Locale& locale, const std::string& path) {
  UErrorCode status = U_ZERO_ERROR;
  icu::ResourceBundle found = icu::ResourceBundle(tree, locale, status).getWithFallback(path.c_str(), status);
  std::vector<std::string> texts;
  for (std::int32_t i = 0; U_SUCCESS(status) != 0 && i < found.getSize(); ++i) {
    // An item is a text, or an array that starts with it.
    texts.push_back(utf8_of(found.get(i, status).getStringEx(0, status)));
  }
  return texts;
}

}  // namespace troupe
