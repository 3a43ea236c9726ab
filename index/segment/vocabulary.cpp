#include "index/segment/vocabulary.hpp"

#include <algorithm>
#include <numeric>

#include "base/pacing.hpp"

namespace troupe {
namespace {

/// Terms are added under a lock, and each costs several times what a sorted one does.
constexpr std::uint32_t most_added_terms = 1 << 16;
constexpr std::size_t bytes_beside_added_term = 64;

std::atomic<std::size_t> all_vocabulary_bytes = 0;
std::atomic<std::size_t> vocabulary_memory_limit = SIZE_MAX;

}  // namespace

Ordinal TermList::lower_bound(std::string_view term, Ordinal from) const {
  std::uint64_t to = from;
  for (std::uint64_t step = 1; to < size() && (*this)[to] < term; step *= 4) {
    from = to + 1;
    to += step;
  }
  const auto precedes = [&](const std::uint32_t& start) { return (*this)[&start - starts_.data()] < term; };
  const std::uint32_t* const first = starts_.data();
  return std::partition_point(first + from, first + std::min<std::uint64_t>(to, size()), precedes) - first;
}

void TermList::add(std::string_view term) {
  append_paced(text_, term);
  push_paced(starts_, text_.size());
}

void TermList::shrink_to_fit() {
  text_ = copy_paced(text_);
  starts_.shrink_to_fit();
}

Vocabulary::Vocabulary(TermList sorted)
    : sorted_(std::move(sorted)), added_(std::min(sorted_.size() / 8, most_added_terms)) {
  count_bytes(sorted_.memory_bytes() + added_.size() * sizeof(Added));
}

Vocabulary::~Vocabulary() { all_vocabulary_bytes -= bytes_; }

void Vocabulary::set_memory_limit(std::size_t bytes) { vocabulary_memory_limit = bytes; }

std::size_t Vocabulary::memory_left() {
  // The offsets of a list of terms have 32 bits.
  const std::size_t limit = std::min<std::size_t>(vocabulary_memory_limit, INT32_MAX);
  return limit - std::min<std::size_t>(limit, all_vocabulary_bytes);
}

void Vocabulary::count_bytes(std::size_t more) {
  bytes_ += more;
  all_vocabulary_bytes += more;
}

std::uint64_t Vocabulary::rough_rank(Ordinal ordinal) const {
  if (ordinal < sorted_.size()) return 2 * std::uint64_t{ordinal} + 1;
  return 2 * std::uint64_t{added_[ordinal - sorted_.size()].rank};
}

bool Vocabulary::less(Ordinal a, Ordinal b) const {
  return rough_rank(a) != rough_rank(b) ? rough_rank(a) < rough_rank(b) : term(a) < term(b);
}

std::optional<Ordinal> Vocabulary::find(std::string_view term) const {
  if (const Ordinal at = sorted_.lower_bound(term, 0); at < sorted_.size() && sorted_[at] == term) return at;
  const Lock lock(mutex_);
  const auto found = added_ordinals_.find(term);
  return found == added_ordinals_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Ordinal> Vocabulary::in_order() const {
  std::vector<Ordinal> ordinals(size());
  std::iota(ordinals.begin(), ordinals.end(), 0);
  Pacer pacer;
  const auto by_term = pacing([this](Ordinal a, Ordinal b) { return less(a, b); }, pacer);
  const auto added = ordinals.begin() + sorted_.size();
  std::sort(added, ordinals.end(), by_term);
  std::inplace_merge(ordinals.begin(), added, ordinals.end(), by_term);
  return ordinals;
}

std::optional<std::vector<Ordinal>> Vocabulary::number(const TermList& terms) {
  // A term that is not among the sorted ones has its rank here at first.
  std::vector<Ordinal> ordinals(terms.size());
  std::vector<Ordinal> others;
  Pacer pacer;
  for (Ordinal at = 0, rank = 0; at < terms.size(); ++at, pacer.tick(2)) {
    ordinals[at] = rank = sorted_.lower_bound(terms[at], rank);
    if (rank < sorted_.size() && sorted_[rank] == terms[at]) {
      ++rank;
    } else if (others.size() < added_.size()) {
      others.push_back(at);
    } else {
      return std::nullopt;
    }
  }
  for (const Ordinal at : paced(others, 8)) {
    const Lock lock(mutex_);
    auto found = added_ordinals_.find(terms[at]);
    if (found == added_ordinals_.end()) {
      if (added_count_ == added_.size()) return std::nullopt;
      const std::string_view term = added_text_.emplace_back(terms[at]);
      added_[added_count_] = {term, ordinals[at]};
      found = added_ordinals_.emplace(term, size()).first;
      ++added_count_;
      count_bytes(term.size() + bytes_beside_added_term);
    }
    ordinals[at] = found->second;
  }
  return ordinals;
}

}  // namespace troupe
