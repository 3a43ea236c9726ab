#include "index/patterns/stored_patterns.hpp"

#include <re2/re2.h>

#include <array>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace troupe {
namespace {

struct Respelling {
  enum class Place { anywhere, in_class, outside };

  Place place;
  RE2 from;
  const char* to;
};

/// Takes one unit of syntax from the start of `rest`, and gives it in Java's. Empty text may stand for a comment.
std::string respelled(re2::StringPiece& rest, bool bracketed) {
  using enum Respelling::Place;
  static const Respelling rules[] = {
      {anywhere, R"((?s)\\Q.*?(?:\\E|$))", R"(\0)"},
      {anywhere, R"(\\U([[:xdigit:]]{8}))", R"(\\x{\1})"},
      {anywhere, R"(\\x([[:xdigit:]]{1,2}))", R"(\\x{\1})"},
      {anywhere, R"(\\([pP])\{(?i:word)\})", R"(\\\1{IsWord})"},
      {anywhere, R"(\\([gijlmoqyCEFIJKLMOTY]))", R"(\1)"},
      {anywhere, R"(\\c(?:\\Q)?$)", "c"},
      {outside, R"(\(\?#[^)]*\))", ""},
      {outside, R"(\(\?([a-z-]*)w([a-z-]*[:)]))", R"((?\1\2)"},
      {in_class, R"(\\([1-9bkzABGRXZ]))", R"(\1)"},
      {in_class, R"(-(\\[dhpsvwDHPSVW]))", R"(\\-\1)"},
      {anywhere, R"((?s)\[\^?\]?|\\c.|\\?.)", R"(\0)"},
  };
  std::array<re2::StringPiece, 3> groups;
  for (const Respelling& rule : rules) {
    if (rule.place == (bracketed ? outside : in_class)) continue;
    if (!rule.from.Match(rest, 0, rest.size(), RE2::ANCHOR_START, groups.data(), groups.size())) continue;
    std::string out;
    rule.from.Rewrite(&out, rule.to, groups.data(), groups.size());
    rest.remove_prefix(groups[0].size());
    return out;
  }
  throw illegal_argument("A pattern must be valid UTF-8");
}

std::string from_icu_syntax(std::string_view pattern) {
  std::string out;
  // For each open class, whether it is within the operand of a `--`.
  std::vector<bool> subtracting;
  for (re2::StringPiece rest(pattern.data(), pattern.size()); !rest.empty();) {
    if (!subtracting.empty() && rest.starts_with("--") && !rest.starts_with("--]")) {
      out += subtracting.back() ? "" : "&&[^";
      subtracting.back() = true;
      rest.remove_prefix(2);
      continue;
    }
    const std::string unit = respelled(rest, !subtracting.empty());
    out += unit;
    if (unit.starts_with('[')) subtracting.push_back(false);
    if (unit == "]" && !subtracting.empty()) {
      out += subtracting.back() ? "]" : "";
      subtracting.pop_back();
    }
  }
  return out;
}

}  // namespace

JavaRegex stored_regex(std::string_view pattern, int flags) {
  try {
    return JavaRegex(pattern, flags);
  } catch (const Error& error) {
    if (!error.is(pattern_syntax_error)) throw;
    return JavaRegex(from_icu_syntax(pattern), flags);
  }
}

}  // namespace troupe
