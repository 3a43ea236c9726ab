#include "index/analysis/steps.hpp"

#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <charconv>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace troupe::analysis {

TokenFilter term_filter(std::function<void(std::string& term)> change, TermChange kind) {
  return {[change = std::move(change), kind](TokenStream& stream) {
            std::string& term = stream.scratch;
            for (TokenSlot& token : stream.paced(stream.tokens)) {
              if (token.keyword && kind == TermChange::stemming) continue;

              change(assign_paced(term, stream.term(token)));
              if (stream.term(token).starts_with(term)) {
                token.term_size = term.size();
              } else {
                stream.set_term(token, term);
              }
            }
          },
          kind == TermChange::normalizing};
}

bool is_white_space(std::int32_t c) {
  return c < 0x80 ? c == ' ' || (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= 0x1F) : u_isWhitespace(c) != 0;
}

bool is_letter(std::int32_t c) { return c < 0x80 ? absl::ascii_isalpha(c) : u_isalpha(c) != 0; }

std::string unescape_setting(std::string_view text) {
  const auto unit_at = [&](std::size_t at) {
    std::uint16_t unit = 0;
    if (at + 6 > text.size() || !text.substr(at).starts_with("\\u") ||
        std::from_chars(&text[at + 2], text.data() + at + 6, unit, 16).ptr != text.data() + at + 6) {
      throw illegal_argument("Invalid escaped char in [{}]", text);
    }
    return unit;
  };
  std::string out;
  for (std::size_t at = 0; at < text.size(); pace_at(++at)) {
    if (text[at] != '\\') {
      out += text[at];
    } else if (at + 1 < text.size() && text[at + 1] != 'u') {
      const std::size_t control = std::string_view("ntrbf").find(text[++at]);
      out += control == std::string_view::npos ? text[at] : "\n\t\r\b\f"[control];
    } else {
      UChar32 c = unit_at(at);
      if (U16_IS_LEAD(c) && U16_IS_TRAIL(unit_at(at + 6))) c = U16_GET_SUPPLEMENTARY(c, unit_at(at += 6));
      utf8::append(out, U_IS_SURROGATE(c) ? 0xFFFD : c);
      at += 5;
    }
  }
  return out;
}

std::pair<std::string, std::string> split_rule(std::string_view rule) {
  const std::size_t arrow = rule.rfind("=>");
  if (arrow == std::string_view::npos) throw illegal_argument("Invalid mapping rule : [{}]", rule);
  std::pair<std::string, std::string> sides(rule.substr(0, arrow), rule.substr(arrow + 2));
  absl::StripAsciiWhitespace(&sides.first);
  absl::StripAsciiWhitespace(&sides.second);
  if (sides.first.empty()) throw illegal_argument("Invalid mapping rule : [{}]", rule);
  return sides;
}

}  // namespace troupe::analysis
