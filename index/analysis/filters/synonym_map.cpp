#include "index/analysis/filters/synonym_map.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.hpp"
#include "index/analysis/analyzer.hpp"

namespace troupe {
namespace {

/// All pairs of a rule's phrases are kept.
constexpr std::size_t max_phrases_in_rule = 256;

/// Splits where no backslash escapes the separator; the backslashes stay.
std::vector<std::string> split_unescaped(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts(1);
  for (std::size_t at = 0; at < text.size();) {
    if (text.substr(at).starts_with(separator)) {
      parts.emplace_back();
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

SynonymMap::Phrase analyze_phrase(const Analyzer& analyzer, std::string_view escaped) {
  std::string text;
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    if (escaped[at] == '\\' && at + 1 < escaped.size()) ++at;
    text += escaped[at];
  }
  absl::StripAsciiWhitespace(&text);
  SynonymMap::Phrase phrase;
  for (Token& token : analyzer.analyze(text)) {
    if (token.position != phrase.size()) {
      throw illegal_argument("term: {} analyzed to a token ({}) with position increment != 1", text, token.term);
    }
    if (!token.term.empty()) phrase.push_back(std::move(token.term));
  }
  if (phrase.empty()) throw illegal_argument("term: {} was completely eliminated by analyzer", text);
  return phrase;
}

std::vector<SynonymMap::Phrase> analyze_phrases(const Analyzer& analyzer, std::string_view list, bool lenient) {
  std::vector<SynonymMap::Phrase> phrases;
  for (const std::string& text : split_unescaped(list, ",")) {
    try {
      phrases.push_back(analyze_phrase(analyzer, text));
    } catch (const Error&) {
      if (!lenient) throw;
    }
  }
  if (phrases.size() > max_phrases_in_rule)
    throw illegal_argument("a rule may list at most [{}] phrases", max_phrases_in_rule);
  return phrases;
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
    for (const std::string& rule : rules->as_strings()) {
      ++line;
      const std::vector<std::string> sides = split_unescaped(rule, "=>");
      if (sides.empty() || rule.starts_with('#')) continue;
      if (sides.size() > 2) throw illegal_argument("more than one explicit mapping specified on the same line");
      const std::vector<Phrase> inputs = analyze_phrases(analyzer, sides.front(), lenient);
      std::vector<Phrase> outputs = sides.size() == 2 ? analyze_phrases(analyzer, sides.back(), lenient) : inputs;
      const bool equivalent = sides.size() == 1 && expand;
      if (sides.size() == 1 && !expand && !outputs.empty()) outputs.resize(1);
      for (std::size_t in = 0; in < inputs.size(); ++in) {
        for (std::size_t out = 0; out < outputs.size(); ++out) {
          if (!equivalent || in != out) add(inputs[in], outputs[out], equivalent);
        }
      }
    }
  } catch (const Error& cause) {
    throw illegal_argument("Failed to build synonyms")
        .caused_by(parse_error("Invalid synonym rule at line {}", line).caused_by(cause));
  }
}

void SynonymMap::add(const Phrase& input, const Phrase& output, bool keep_original) {
  std::size_t node = 0;
  for (const std::string& word : input) {
    node = nodes_[node].next.try_emplace(word, nodes_.size()).first->second;
    if (node == nodes_.size()) nodes_.emplace_back();
  }
  Entry& entry = nodes_[node].entry;
  entry.keep_original = entry.keep_original || keep_original;
  if (std::ranges::find(entry.outputs, output) == entry.outputs.end()) entry.outputs.push_back(output);
}

SynonymMap::Match SynonymMap::longest_match(const TokenStream& stream, std::span<const TokenSlot> tokens) const {
  Match match;
  const Node* node = nodes_.data();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto next = node->next.find(stream.term(tokens[i]));
    if (next == node->next.end()) break;
    node = &nodes_[next->second];
    if (!node->entry.outputs.empty()) match = {&node->entry, i + 1};
  }
  return match;
}

}  // namespace troupe
