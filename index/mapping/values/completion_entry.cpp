#include "index/mapping/values/completion_entry.hpp"

#include <algorithm>
#include <map>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/pacing.hpp"

namespace troupe {

std::vector<std::string> CompletionOptions::keys(const Analyzer& analyzer, std::string_view text) const {
  constexpr std::size_t max_keys = 10'000;
  // The keys so far, by the position that they have reached in the graph of tokens.
  std::map<std::uint32_t, std::vector<std::string>> reached{{0, {""}}};
  const std::size_t gap = preserve_separators ? 1 : 0;
  std::vector<Token> tokens = analyzer.analyze(text);
  for (Token& token : tokens) {
    checkpoint();
    std::erase(token.term, '\0');
    if (!reached.contains(token.position)) {
      // A hole: go on from the last position before it.
      auto& [before, keys] = *std::prev(reached.lower_bound(token.position));
      std::vector<std::string> resumed = std::move(keys);
      for (std::string& key : resumed)
        key.append(preserve_position_increments ? gap * (token.position - before) : 0, separator);
      reached[token.position] = std::move(resumed);
    }
    reached.erase(reached.begin(), reached.find(token.position));
    std::vector<std::string>& longer = reached[token.position + std::max(token.position_length, 1U)];
    // The last token of a position takes its keys along, unless it spans a hole that is to go on from them.
    const bool last =
        token.position_length <= 1 && (&token == &tokens.back() || (&token)[1].position != token.position);
    for (std::string& key : paced(reached[token.position], 8)) {
      append_paced(longer.emplace_back(last ? std::move(key) : copy_paced(key)), token.term);
      longer.back().append(gap, separator);
    }
    if (longer.size() > max_keys)
      throw illegal_argument("The text [{}] has more than [{}] analysed forms", text, max_keys);
  }
  std::vector<std::string> keys = std::move(reached.rbegin()->second);
  for (std::string& key : keys) key.resize(key.size() - std::min(gap, key.size()));
  sort_paced(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

std::string CompletionEntry::encode() const {
  std::string term(key);
  term += '\0';
  append_varint(term, weight);
  append_varint(term, context);
  append_sized(term, context_value);
  return term += surface;
}

CompletionEntry CompletionEntry::decode(std::string_view term) {
  CompletionEntry entry{.key = term.substr(0, term.find('\0'))};
  ByteReader reader(term.data() + entry.key.size() + 1);
  entry.weight = static_cast<std::int32_t>(reader.varint());
  entry.context = reader.varint();
  entry.context_value = reader.sized();
  entry.surface = term.substr(reader.position() - term.data());
  return entry;
}

}  // namespace troupe
