#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/fields.hpp"
#include "index/segment/document.hpp"

namespace troupe {

/// The primary term of each of a shard's writes. One process numbers all writes of a term, so two copies that have a
/// write with the same number and term agree on every write up to it.
struct WriteHistory {
  /// `stamp` is that of the next write.
  void add(const Stamp& stamp) {
    if (stamp.primary_term != term_of(max_seq_no)) terms.emplace_back(stamp.seq_no, stamp.primary_term);
    max_seq_no = stamp.seq_no;
  }

  /// Forgets the writes after `seq_no`.
  void truncate(std::int64_t seq_no) {
    while (!terms.empty() && terms.back().first > seq_no) terms.pop_back();
    max_seq_no = seq_no;
  }

  /// With all the writes that the primary of `term` may yet add.
  WriteHistory continued_in(std::int64_t term) const {
    WriteHistory longer = *this;
    longer.add({.seq_no = max_seq_no + 1, .primary_term = term});
    longer.max_seq_no = INT64_MAX;
    return longer;
  }

  std::int64_t term_of(std::int64_t seq_no) const {
    for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
      if (term->first <= seq_no) return term->second;
    }
    return 1;
  }

  bool has(std::int64_t seq_no, std::int64_t term) const { return seq_no <= max_seq_no && term_of(seq_no) == term; }
  bool starts_with(const WriteHistory& other) const { return has(other.max_seq_no, other.term_of(other.max_seq_no)); }

  /// The first sequence number of each term after the first, and that term.
  std::vector<std::pair<std::int64_t, std::int64_t>> terms;
  std::int64_t max_seq_no = no_seq_no;
  TROUPE_FIELDS(terms, max_seq_no)
};

}  // namespace troupe
