#include "search/aggregations/terms/pieces.hpp"

#include <algorithm>

#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "index/segment/shared_ordinals.hpp"

namespace troupe::aggs {
namespace {

std::uint32_t leaders_for(std::uint32_t top_count) {
  return std::min<std::uint64_t>(3 * std::uint64_t{top_count} + 24, INT32_MAX);
}

/// What the leaders say of a term.
struct Heard {
  std::uint64_t count = 0;
  /// Of the pieces that have it among their leaders.
  std::uint64_t cutoffs = 0;
};

}  // namespace

TermTable::Piece make_piece(std::shared_ptr<const SegmentOrdinals> segment, std::vector<std::uint32_t> counts,
                            std::uint32_t top_count) {
  TermTable::Piece piece{std::move(segment), std::move(counts)};
  const std::uint32_t* const all = piece.counts.data();
  const std::size_t size = piece.counts.size();
  const std::size_t wanted = leaders_for(top_count);
  const auto cut = [&, &leaders = piece.leaders] {
    const auto first_dropped = leaders.begin() + static_cast<std::ptrdiff_t>(wanted);
    std::ranges::nth_element(leaders, first_dropped, std::greater(), [all](std::uint32_t own) { return all[own]; });
    piece.cutoff = all[*first_dropped];
    leaders.resize(wanted);
  };
  // The fixed length lets the compiler vectorise the first loop.
  constexpr std::size_t stride = 64;
  Pacer pacer;
  for (std::size_t from = 0; from < size; from += stride, pacer.tick()) {
    const std::size_t to = std::min(size, from + stride);
    std::uint32_t most = UINT32_MAX;
    std::uint32_t sum = 0;
    if (to - from == stride) {
      most = 0;
      for (std::size_t i = 0; i < stride; ++i) {
        sum += all[from + i];
        most = std::max(most, all[from + i]);
      }
    }
    if (most <= piece.cutoff && most <= UINT32_MAX / stride) {
      piece.total += sum;
      continue;
    }
    for (std::size_t own = from; own < to; ++own) {
      piece.total += all[own];
      if (all[own] > piece.cutoff) piece.leaders.push_back(own);
    }
    if (piece.leaders.size() >= 2 * wanted) cut();
  }
  return piece;
}

// What the leaders tell of a term is a lower bound of its count; with the cutoffs of the others, an upper bound.
std::optional<std::vector<CountedTerm>> contending_terms(std::span<const TermTable::Piece* const> pieces, TermRow& rest,
                                                         const KeySpace& keys) {
  const std::uint32_t top_count = rest.plan().size;
  HashMap<Code, Heard> heard;
  heard.reserve(2 * pieces.front()->leaders.size());
  std::uint64_t cutoffs = 0;
  const auto hear = [&](Code code, std::uint64_t count, std::uint64_t cutoff) {
    Heard& term = heard[code];
    term = {term.count + count, term.cutoffs + cutoff};
  };
  for (const TermTable::Piece* piece : pieces) {
    for (const std::uint32_t own : paced(piece->leaders))
      hear((*piece->segment)[own], piece->counts[own], piece->cutoff);
    cutoffs += piece->cutoff;
  }
  const TermRow::Positions best = rest.best(leaders_for(top_count));
  const std::uint64_t rest_cutoff = best.size() == leaders_for(top_count) ? rest.count(best.back()) : 0;
  for (const std::uint32_t at : paced(best)) hear(rest.code(at), rest.count(at), rest_cutoff);
  cutoffs += rest_cutoff;

  if (heard.size() < top_count) return std::nullopt;
  std::vector<std::uint64_t> lower_bounds;
  lower_bounds.reserve(heard.size());
  for (const auto& [code, term] : heard) lower_bounds.push_back(term.count);
  std::ranges::nth_element(lower_bounds, lower_bounds.begin() + (top_count - 1), std::greater());
  const std::uint64_t threshold = lower_bounds[top_count - 1];
  if (cutoffs >= threshold) return std::nullopt;

  std::vector<CountedTerm> contenders;
  std::vector<Code> open;
  for (const auto& [code, term] : heard) {
    if (term.count + cutoffs - term.cutoffs < threshold) continue;
    term.cutoffs == cutoffs ? contenders.push_back({code, term.count}) : open.push_back(code);
  }
  if (open.empty()) return contenders;
  HashMap<Code, std::uint64_t> in_rest;
  for (const std::uint32_t at : rest.find(open)) in_rest[rest.code(at)] = rest.count(at);
  for (const Code code : open) {
    CountedTerm& term = contenders.emplace_back(CountedTerm{code, in_rest[code]});
    for (const TermTable::Piece* piece : pieces) {
      if (const auto own = own_ordinal(*piece->segment, keys, code)) term.count += piece->counts[*own];
    }
    checkpoint();
  }
  return contenders;
}

}  // namespace troupe::aggs
