#include "search/query/terms/term_letters.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace troupe {

TermLetters::TermLetters(const TermDictionary& terms) {
  letters_.reserve(terms.size());
  Pacer pacer;
  for (auto cursor = terms.at(0); cursor.valid(); cursor.next()) {
    letters_.push_back(of(cursor.term()));
    pacer.tick(1 + cursor.term().size() / 8);
  }
}

std::uint64_t TermLetters::of(std::string_view text) {
  std::uint32_t once = 0;
  std::uint32_t twice = 0;
  for (std::size_t at = 0; at < text.size();) {
    const UChar32 code = utf8::next(text, at);
    const std::uint32_t letter = std::uint32_t{1} << ((code ^ (code >> 7)) % 32);
    twice |= once & letter;
    once |= letter;
  }
  return std::uint64_t{twice} << 32 | once;
}

Ordinal TermLetters::next_near(std::uint64_t letters, std::uint32_t edits, Ordinal from, Ordinal to) const {
  const auto most = static_cast<int>(edits);
  const auto near = [letters, most](std::uint64_t other) {
    // The first test follows from the other two, and is the one that a processor predicts well.
    return std::popcount(letters ^ other) <= 2 * most && std::popcount(letters & ~other) <= most &&
           std::popcount(other & ~letters) <= most;
  };
  for (;; checkpoint()) {
    const Ordinal end = from + std::min<Ordinal>(to - from, piece_bytes);
    from = std::find_if(letters_.data() + from, letters_.data() + end, near) - letters_.data();
    if (from < end || end == to) return from;
  }
}

}  // namespace troupe
