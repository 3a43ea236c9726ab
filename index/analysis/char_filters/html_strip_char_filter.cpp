#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"
#include "index/analysis/char_filters/html_entities.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// These vanish without a trace; any other tag becomes a line break, which separates words.
constexpr std::string_view inline_elements =
    "a abbr acronym b basefont bdo big cite code dfn em font i img input kbd label q s samp select small span strike "
    "strong sub sup textarea tt u var";

/// Removes the markup of one text. Each function handles what starts at `at`, and returns where to go on.
class HtmlStripper {
 public:
  HtmlStripper(TextRewrite& rewrite, const WordSet& kept_tags)
      : rewrite_(rewrite), text_(rewrite.input()), kept_tags_(kept_tags) {}

  void run() {
    for (std::size_t at = 0; (at = skip(at, [](char c) { return c != '<' && c != '&'; })) < text_.size();) {
      pacer_.tick(2);
      at = text_[at] == '&' ? entity(at) : markup(at);
    }
  }

 private:
  static constexpr std::size_t none = std::string_view::npos;

  std::size_t replace(std::size_t start, std::size_t end, std::string_view replacement) {
    rewrite_.replace(start, end, replacement);
    return end;
  }

  /// The first place from `at` on whose byte `skipped` refuses, or the end.
  template <class Skipped>
  std::size_t skip(std::size_t at, const Skipped& skipped) {
    const std::size_t start = at;
    while (at < text_.size() && skipped(text_[at])) pace_at(++at);
    pacer_.tick((at - start) / 16);
    return at;
  }

  /// Where the next `wanted` starts, or the end.
  std::size_t find(std::string_view wanted, std::size_t at) {
    for (;; ++at, pacer_.tick()) {
      at = skip(at, [first = wanted.front()](char c) { return c != first; });
      if (at == text_.size() || text_.substr(at).starts_with(wanted)) return at;
    }
  }

  /// The place after the next `closer`, or the end.
  std::size_t past(std::string_view closer, std::size_t at) {
    return std::min(find(closer, at) + closer.size(), text_.size());
  }

  std::size_t skip_spaces(std::size_t at) {
    return skip(at, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  }

  std::size_t entity(std::size_t at) {
    const bool numeric = text_.substr(at + 1).starts_with('#');
    const std::size_t start = at + (numeric ? 2 : 1);
    const std::size_t end = skip(start, absl::ascii_isalnum);
    const std::string_view name = text_.substr(start, end - start);
    if (name.empty() || !text_.substr(end).starts_with(';')) return at + 1;
    std::optional<std::int32_t> c = numeric ? std::nullopt : find_html_entity(name);
    if (numeric) {
      const bool hex = absl::ascii_tolower(name[0]) == 'x';
      std::int32_t value = 0;
      const auto [stop, error] = std::from_chars(name.begin() + (hex ? 1 : 0), name.end(), value, hex ? 16 : 10);
      if (error == std::errc() && stop == name.end() && value <= 0x10FFFF) c = U_IS_SURROGATE(value) ? 0xFFFD : value;
    }
    if (!c) return at + 1;
    std::string character;
    utf8::append(character, *c);
    return replace(at, end + 1, character);
  }

  std::size_t markup(std::size_t at) {
    const std::string_view rest = text_.substr(at);
    if (rest.starts_with("<!--")) return replace(at, past("-->", at + 4), "");
    if (rest.starts_with("<![CDATA[")) {
      const std::size_t close = find("]]>", replace(at, at + 9, ""));
      return close == text_.size() ? close : replace(close, close + 3, "");
    }
    if (rest.starts_with("<!") || rest.starts_with("<?")) return replace(at, past(">", at), "");
    return tag(at);
  }

  std::size_t tag(std::size_t at) {
    static const WordSet inline_tags(split_list(inline_elements, ' '));
    std::size_t start = skip_spaces(at + 1);
    const bool closing = text_.substr(start).starts_with('/');
    if (closing) start = skip_spaces(start + 1);
    std::size_t end = skip(start, is_name_byte);
    if (end == start || !(absl::ascii_isalpha(text_[start]) || text_[start] == '_' || (text_[start] & 0x80) != 0)) {
      return at + 1;
    }
    const std::string name = to_lower_case(text_.substr(start, end - start));
    end = tag_end(end);
    if (end == none) return at + 1;
    if (kept_tags_.contains(name)) return end;
    if (!closing && (name == "script" || name == "style") && text_[end - 2] != '/') end = past_closing_tag(name, end);
    return replace(at, end, inline_tags.contains(name) ? "" : "\n");
  }

  static bool is_name_byte(char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == ':' || c == '.' || (c & 0x80) != 0;
  }

  /// The place after the `>` that ends a tag's attributes; none if this is no tag after all.
  std::size_t tag_end(std::size_t start) {
    std::size_t at = start;
    const auto is_plain = [](char c) { return c != '<' && c != '>' && c != '='; };
    while ((at = skip(at, is_plain)) < text_.size() && text_[at] == '=') {
      pacer_.tick();
      at = skip_spaces(at + 1);
      if (at == text_.size() || (text_[at] != '"' && text_[at] != '\'')) continue;
      at = find(text_.substr(at, 1), at + 1);
    }
    if (at < text_.size() && text_[at] == '>') return at + 1;
    // What was no tag is read again, and quotes can be laid out so that this happens without end.
    read_in_vain_ += at - start;
    if (read_in_vain_ > 16 * text_.size() + 65536)
      throw illegal_argument("[html_strip] found too many tags that never end");
    return none;
  }

  std::size_t past_closing_tag(const std::string& name, std::size_t at) {
    while ((at = past("</", at)) < text_.size()) {
      pacer_.tick();
      const std::string_view rest = text_.substr(skip_spaces(at));
      if (absl::StartsWithIgnoreCase({rest.data(), rest.size()}, name)) return past(">", at);
    }
    return at;
  }

  TextRewrite& rewrite_;
  std::string_view text_;
  const WordSet& kept_tags_;
  std::size_t read_in_vain_ = 0;
  Pacer pacer_;
};

}  // namespace

CharFilter html_strip_char_filter(const StepOptions& options) {
  return {[kept = WordSet(options.list("escaped_tags"), true)](TextRewrite& rewrite) {
    HtmlStripper(rewrite, kept).run();
  }};
}

}  // namespace troupe::analysis
