#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <string_view>

namespace troupe {

/// Among items that are sorted by `key`, the last of those with the longest key that `text` starts with; else the end.
///
/// The greatest key that is not above the text is the answer, or else shares a start with the text that holds the
/// answer. So each round that fails shortens the text to that start.
template <class Sorted, class Key>
auto find_longest_prefix(const Sorted& items, std::string_view text, const Key& key) {
  const auto key_of = [&](const auto& item) { return std::string_view(std::invoke(key, item)); };
  for (auto end = items.end();;) {
    end = std::ranges::upper_bound(items.begin(), end, text, {}, key_of);
    if (end == items.begin()) return items.end();
    const std::string_view candidate = key_of(*--end);
    if (text.starts_with(candidate)) return end;
    text = text.substr(0, std::ranges::mismatch(text, candidate).in1 - text.begin());
  }
}

}  // namespace troupe
