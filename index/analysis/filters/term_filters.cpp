// Small filters that change each term by itself.

#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "index/analysis/pattern_options.hpp"
#include "index/analysis/steps.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe::analysis {
namespace {

constexpr std::string_view right_quote = "’";

/// Where the first apostrophe starts and ends; both are the size if there is none.
std::pair<std::size_t, std::size_t> first_apostrophe(std::string_view term) {
  for (std::size_t at = 0; at < term.size(); pace_at(++at)) {
    if (term[at] == '\'') return {at, at + 1};
    if (term[at] == right_quote[0] && term.substr(at).starts_with(right_quote)) return {at, at + right_quote.size()};
  }
  return {term.size(), term.size()};
}

}  // namespace

TokenFilter trim_filter(const StepOptions& /*options*/) {
  return term_filter(
      [](std::string& term) {
        std::size_t start = term.size();
        std::size_t end = 0;
        for (std::size_t at = 0, before = 0; at < term.size(); before = at) {
          if (is_white_space(utf8::next(term, at))) continue;
          start = std::min(start, before);
          end = at;
        }
        term.erase(end).erase(0, start);
      },
      TermChange::normalizing);
}

TokenFilter truncate_filter(const StepOptions& options) {
  const std::size_t units = options.count("length", options.settings.values.empty() ? 10 : 0, 1);
  return term_filter([units](std::string& term) { term.resize(utf8::utf16_prefix(term, units).size()); },
                     TermChange::stemming);
}

TokenFilter reverse_filter(const StepOptions& /*options*/) {
  return term_filter([](std::string& term) {
    for (std::size_t at = 0; at < term.size();) {
      const std::size_t end = utf8::advance(term, at);
      std::reverse(term.data() + at, term.data() + end);
      at = end;
    }
    for (std::size_t at = 0; at < term.size() / 2; pace_at(++at)) std::swap(term[at], term[term.size() - 1 - at]);
  });
}

TokenFilter apostrophe_filter(const StepOptions& /*options*/) {
  return term_filter([](std::string& term) { term.resize(first_apostrophe(term).first); });
}

TokenFilter elision_filter(const StepOptions& options) {
  std::vector<std::string> articles = options.list("articles");
  const bool french = options.settings.values.empty();
  if (french) articles = {"l", "m", "t", "qu", "n", "s", "j", "d", "c", "jusqu", "quoiqu", "lorsqu", "puisqu"};
  if (articles.empty()) throw illegal_argument("elision filter requires [articles] or [articles_path] setting");
  return term_filter(
      [words = WordSet(articles, options.flag("articles_case", french))](std::string& term) {
        const auto [start, end] = first_apostrophe(term);
        if (start < end && words.contains(std::string_view(term).substr(0, start))) term.erase(0, end);
      },
      TermChange::normalizing);
}

TokenFilter possessive_filter(const StepOptions& /*options*/) {
  return {[](TokenStream& stream) {
    for (TokenSlot& token : stream.paced(stream.tokens)) {
      std::string_view term = stream.term(token);
      if (!term.ends_with('s') && !term.ends_with('S')) continue;
      term.remove_suffix(1);
      if (term.ends_with('\'')) token.term_size -= 2;
      if (term.ends_with(right_quote) || term.ends_with("＇")) token.term_size -= 4;
    }
  }};
}

TokenFilter pattern_replace_filter(const StepOptions& options) {
  if (options.text("pattern").empty()) {
    throw illegal_argument("pattern is missing for [{}] token filter of type 'pattern_replace'", options.name);
  }
  return term_filter(
      [regex = pattern_of(options), replacement = replacement_of(options),
       all = options.flag("all", true)](std::string& term) {
        TextRewrite rewrite(term);
        for (RegexMatcher matches(regex, term); matches.next();) {
          rewrite.replace(matches.start(), matches.end(), matches.expand(replacement));
          if (!all) break;
        }
        term = rewrite.finish();
      },
      TermChange::normalizing);
}

}  // namespace troupe::analysis
