#include "search/query/nested/block_join.hpp"

namespace troupe {

DocWindow level_window(const NestedLevel& level, DocId doc) {
  DocWindow docs(doc);
  docs.fill(0, level.doc_count());
  level.keep(docs);
  return docs;
}

DocWindow blocks_of(const DocWindow& parents, const DocWindow& level) {
  DocWindow blocks(parents.base);
  std::uint64_t from_above = 0;
  for (std::uint32_t w = DocWindow::word_count; w-- > 0;) {
    if ((parents.words[w] | from_above) == 0) continue;
    // Each bit spreads down through the documents that are not of the level, twice as far in each round.
    std::uint64_t open = ~level.words[w];
    std::uint64_t reached = (parents.words[w] >> 1 | from_above << 63) & open;
    for (unsigned step = 1; (reached >> 1 & ~level.words[w] & ~reached) != 0; step *= 2) {
      reached |= reached >> step & open;
      open &= open >> step;
    }
    blocks.words[w] = reached;
    from_above = (reached | parents.words[w]) & 1;
  }
  return blocks;
}

DocWindow parents_of(const DocWindow& nested, const DocWindow& level) {
  // A block is a run of ones in the complement of the level. Adding any of its bits carries into the parent after it.
  DocWindow parents(nested.base);
  bool carry = false;
  for (std::uint32_t w = 0; w < DocWindow::word_count; ++w) {
    std::uint64_t sum = 0;
    const bool overflows = __builtin_add_overflow(~level.words[w], nested.words[w], &sum);
    carry = __builtin_add_overflow(sum, carry ? 1 : 0, &sum) || overflows;
    parents.words[w] = sum & level.words[w];
  }
  return parents;
}

}  // namespace troupe
