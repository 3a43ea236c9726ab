#include "index/analysis/filters/synonym_map.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash_tables.hpp"
#include "index/analysis/analyzer.hpp"

namespace troupe {
namespace {

/// A match turns into as many tokens.
constexpr std::size_t max_phrases_in_rule = 256;

/// Splits where no backslash escapes the separator; the backslashes stay.
std::vector<std::string> split_unescaped(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts(1);
  for (std::size_t at = 0; at < text.size(); pace_at(at)) {
    if (text.substr(at).starts_with(separator)) {
      push_paced(parts, {});
      at += separator.size();
    } else {
      const std::size_t size = text[at] == '\\' ? 2 : 1;
      parts.back() += text.substr(at, size);
      at += size;
    }
  }
  std::erase(parts, "");
  return parts;
}

std::vector<std::string> analyze_phrase(const Analyzer& analyzer, std::string_view escaped) {
  std::string text;
  for (std::size_t at = 0; at < escaped.size(); pace_at(++at)) {
    if (escaped[at] == '\\' && at + 1 < escaped.size()) ++at;
    text += escaped[at];
  }
  absl::StripAsciiWhitespace(&text);
  std::vector<std::string> phrase;
  for (Token& token : paced(analyzer.analyze(text))) {
    if (token.position != phrase.size()) {
      throw illegal_argument("term: {} analyzed to a token ({}) with position increment != 1", text, token.term);
    }
    if (!token.term.empty()) push_paced(phrase, std::move(token.term));
  }
  if (phrase.empty()) throw illegal_argument("term: {} was completely eliminated by analyzer", text);
  return phrase;
}

}  // namespace

SynonymMap::SynonymMap(const StepOptions& options) {
  options.refuse({"synonym_analyzer"});
  if (const std::string format = options.text("format", "solr"); format != "solr") {
    throw illegal_argument("The synonym format [{}] is not supported", format);
  }
  const Json* rules = options.settings.find("synonyms");
  if (rules == nullptr)
    throw illegal_argument("synonym requires either `synonyms` or `synonyms_path` to be configured");
  AnalysisChain before = *options.before;
  for (TokenFilter& filter : before.filters) {
    if (filter.for_synonyms) filter.apply = filter.for_synonyms;
  }
  const Analyzer analyzer(std::move(before));
  const bool lenient = options.flag("lenient");
  const bool expand = options.flag("expand", true);

  int line = 0;
  try {
    for (const std::string& rule : paced(rules->as_strings())) {
      ++line;
      const std::vector<std::string> sides = split_unescaped(rule, "=>");
      if (sides.empty() || rule.starts_with('#')) continue;
      if (sides.size() > 2) throw illegal_argument("more than one explicit mapping specified on the same line");
      const std::vector<Id> inputs = add_phrases(analyzer, sides.front(), lenient);
      std::vector<Id> outputs = sides.size() == 2 ? add_phrases(analyzer, sides.back(), lenient) : inputs;
      if (sides.size() == 1 && !expand && !outputs.empty()) outputs.resize(1);
      add_rule(inputs, outputs, sides.size() == 1 && expand);
    }
  } catch (const Error& cause) {
    throw illegal_argument("Failed to build synonyms")
        .caused_by(parse_error("Invalid synonym rule at line {}", line).caused_by(cause));
  }
}

std::vector<SynonymMap::Id> SynonymMap::add_phrases(const Analyzer& analyzer, std::string_view list, bool lenient) {
  std::vector<Id> phrases;
  for (const std::string& text : split_unescaped(list, ",")) {
    checkpoint();
    try {
      phrases.push_back(add_phrase(analyze_phrase(analyzer, text)));
    } catch (const Error&) {
      if (!lenient) throw;
    }
    if (phrases.size() > max_phrases_in_rule)
      throw illegal_argument("a rule may list at most [{}] phrases", max_phrases_in_rule);
  }
  return phrases;
}

SynonymMap::Id SynonymMap::add_phrase(std::vector<std::string> words) {
  Id node = 0;
  for (std::string& text : paced(words, 8)) {
    auto word = word_ids_.find(text);
    if (word == word_ids_.end()) {
      words_.push_back(std::move(text));
      word = word_ids_.emplace(words_.back(), words_.size() - 1).first;
    }
    const auto [child, is_new] = children_.try_emplace({node, word->second}, nodes_.size());
    if (is_new) push_paced(nodes_, {node, word->second});
    node = child->second;
  }
  return node;
}

void SynonymMap::add_rule(std::span<const Id> inputs, std::span<const Id> outputs, bool equivalent) {
  if (outputs.size() < (equivalent ? 2 : 1)) return;
  const auto begin = static_cast<Id>(outputs_.size());
  for (const Id output : outputs) push_paced(outputs_, output);
  for (Id i = 0; i < inputs.size(); ++i) {
    Id& latest = nodes_[inputs[i]].use;
    if (latest != none && uses_[latest].begin == begin) continue;  // The rule lists it twice.
    push_paced(uses_, {begin, static_cast<Id>(outputs_.size()), equivalent ? begin + i : none, latest});
    latest = uses_.size() - 1;
  }
}

SynonymMap::Phrase SynonymMap::phrase_of(Id node) const {
  Phrase phrase;
  for (; node != 0; node = nodes_[node].parent, pace_at(phrase.size())) phrase.emplace_back(words_[nodes_[node].word]);
  std::ranges::reverse(phrase);
  return phrase;
}

void SynonymMap::gather_outputs(TokenStream& stream, Id node, Match& match) const {
  absl::InlinedVector<const Use*, 4> uses;
  for (Id use = nodes_[node].use; use != none; use = uses_[use].earlier) uses.push_back(&uses_[use]);
  HashSet<Id> seen;
  for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
    match.keep_original = match.keep_original || (*use)->own != none;
    for (Id at = (*use)->begin; at < (*use)->end; ++at, stream.tick()) {
      if (at == (*use)->own || !seen.insert(outputs_[at]).second) continue;
      stream.tick(match.outputs.emplace_back(phrase_of(outputs_[at])).size());
    }
  }
}

SynonymMap::Match SynonymMap::longest_match(TokenStream& stream, std::span<const TokenSlot> tokens) const {
  Match match;
  Id node = 0;
  Id longest = none;
  for (const TokenSlot& token : stream.paced(tokens)) {
    const auto word = word_ids_.find(stream.term(token));
    const auto child = word == word_ids_.end() ? children_.end() : children_.find({node, word->second});
    if (child == children_.end()) break;
    node = child->second;
    if (nodes_[node].use == none) continue;
    longest = node;
    match.length = &token - tokens.data() + 1;
  }
  if (longest != none) gather_outputs(stream, longest, match);
  return match;
}

}  // namespace troupe
