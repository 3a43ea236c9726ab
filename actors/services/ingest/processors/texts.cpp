// The processors that change a string, or each string of a list.

#include <algorithm>
#include <charconv>

#include "actors/services/ingest/processor.hpp"
#include "base/units.hpp"
#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"
#include "index/analysis/text_rewrite.hpp"
#include "index/patterns/regex_matcher.hpp"
#include "search/script/library/text/strings.hpp"

namespace troupe::ingest {
namespace {

Processor text_processor(ProcessorOptions& options, std::function<Json(std::string_view)> change) {
  return [change = std::move(change), field = options.path("field"), target = options.target(),
          ignore_missing = options.flag("ignore_missing")](IngestDocument& document) {
    const Json* value = document.input(field, ignore_missing);
    if (value == nullptr) return;
    const auto changed = [&](const Json& text) {
      if (!text.is_string()) throw wrong_type(field, text, "java.lang.String");
      document.spend(16 + text.string().size());
      return change(text.string());
    };
    if (!value->is_array()) return document.set(target, changed(*value));
    Json::Array items;
    for (const Json& item : value->items()) {
      document.read_clock();
      document.check_limits();
      push_paced(items, changed(item));
    }
    document.set(target, std::move(items));
  };
}

/// As Java's `trim`.
std::string_view without_blanks(std::string_view text) {
  const auto is_blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

template <auto recase>
Json recased(std::string_view text) {
  painless::Meter meter;
  return recase(text, painless::Locale::root(), meter);
}

Json form_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); pace_at(++at)) {
    unsigned char byte = text[at] == '+' ? ' ' : text[at];
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      const char* const end = digits.data() + digits.size();
      if (digits.size() < 2) throw illegal_argument("URLDecoder: Incomplete trailing escape (%) pattern");
      if (std::from_chars(digits.data(), end, byte, 16).ptr != end)
        throw illegal_argument("URLDecoder: Illegal hex characters in escape (%) pattern");
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  std::string decoded;
  for (std::size_t at = 0; at < bytes.size();) utf8::append(decoded, utf8::next(bytes, at));
  return decoded;
}

Json byte_count(std::string_view text) {
  const std::int64_t bytes = parse_byte_size(without_blanks(text), "Ingest Field");
  // There `parse_byte_size` cuts off.
  if (bytes < -1 || bytes >= std::int64_t{1} << 62) throw parse_error("the size [{}] is out of range", text);
  return bytes;
}

}  // namespace

Processor make_trim(ProcessorOptions& options) { return text_processor(options, without_blanks); }
Processor make_lowercase(ProcessorOptions& options) { return text_processor(options, recased<painless::lower_case>); }
Processor make_uppercase(ProcessorOptions& options) { return text_processor(options, recased<painless::upper_case>); }
Processor make_urldecode(ProcessorOptions& options) { return text_processor(options, form_decoded); }
Processor make_bytes(ProcessorOptions& options) { return text_processor(options, byte_count); }

Processor make_html_strip(ProcessorOptions& options) {
  const Settings none;
  return text_processor(options,
                        [filter = analysis::html_strip_char_filter({.index_settings = none})](std::string_view text) {
                          // Without a tag, even entities stay.
                          if (text.find('<') == std::string_view::npos || text.find('>') == std::string_view::npos)
                            return Json(text);
                          TextRewrite rewrite(text);
                          filter.apply(rewrite);
                          return Json(rewrite.finish());
                        });
}

Processor make_gsub(ProcessorOptions& options) {
  return text_processor(options, [pattern = JavaRegex(options.text("pattern")),
                                  replacement = options.text("replacement")](std::string_view text) {
    TextRewrite rewrite(text);
    for (RegexMatcher matcher(pattern, text); matcher.next();)
      rewrite.replace(matcher.start(), matcher.end(), matcher.expand(replacement));
    return rewrite.finish();
  });
}

}  // namespace troupe::ingest
