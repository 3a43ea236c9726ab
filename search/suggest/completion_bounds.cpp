#include "search/suggest/completion_bounds.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "index/mapping/values/completion_entry.hpp"

namespace troupe {

CompletionBounds::CompletionBounds(const TermDictionary& terms) {
  Pacer pacer;
  const auto extend = [&](std::vector<Bound>& level, std::size_t node, Bound by) {
    if (node == level.size()) level.emplace_back();
    level[node] = {std::max(level[node].weight, by.weight), std::min(level[node].text, by.text)};
    pacer.tick();
  };
  levels_.emplace_back().reserve(terms.size() / span(0) + 1);
  for (auto cursor = terms.at(0); cursor.valid(); cursor.next()) {
    const CompletionEntry entry = CompletionEntry::decode(cursor.term());
    extend(levels_[0], cursor.ordinal() / span(0), {entry.weight, text_key(entry.surface)});
  }
  while (levels_.back().size() > 1) {
    std::vector<Bound> above;
    above.reserve(levels_.back().size() / 2 + 1);
    for (std::size_t node = 0; node < levels_.back().size(); ++node) extend(above, node / 2, levels_.back()[node]);
    levels_.push_back(std::move(above));
  }
}

std::uint64_t CompletionBounds::text_key(std::string_view text) {
  std::uint64_t key = 0;
  for (std::size_t at = 0; at < sizeof key; ++at)
    key = key << 8 | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0);
  return key;
}

}  // namespace troupe
