#include "search/aggregations/terms/term_row.hpp"

#include <algorithm>
#include <numeric>

namespace troupe::aggs {
namespace {

/// Calls `scan` with the row's weights, in whatever type they have.
template <class Scan>
auto with_weights(const TermRow& row, Scan scan) {
  if (!row.weights.empty()) return scan(std::span(row.weights));
  return row.dense() ? scan(std::span(row.tallies)) : scan(std::span(row.counts));
}

}  // namespace

std::optional<std::uint32_t> TermRow::find(Code code) const {
  if (dense()) return code < tallies.size() && tallies[code] != 0 ? std::optional<std::uint32_t>(code) : std::nullopt;
  const auto found = std::ranges::lower_bound(codes, code);
  if (found == codes.end() || *found != code) return std::nullopt;
  return found - codes.begin();
}

// A heap whose top is the lightest kept. Soon nearly all terms fail the first comparison, with that one's weight.
std::vector<std::uint32_t> TermRow::heaviest(std::uint32_t count, const KeySource& keys) const {
  const bool ordered = keys.ordered();
  Pacer pacer;
  const auto heavier = [&](std::uint32_t a, std::uint32_t b) {
    pacer.tick();
    if (weight(a) != weight(b)) return weight(a) > weight(b);
    return ordered ? a < b : keys.less(code(a), code(b));
  };
  std::vector<std::uint32_t> heap;
  with_weights(*this, [&](auto all) {
    std::uint32_t at = 0;
    for (; at < all.size() && heap.size() < count; ++at) {
      if (holds(at)) heap.push_back(at);
    }
    if (at == all.size()) return;
    std::ranges::make_heap(heap, heavier);
    constexpr std::uint32_t stride = 32;
    for (; at < all.size(); pacer.tick()) {
      const auto floor = all[heap.front()];
      const std::uint32_t end = std::min<std::size_t>(all.size(), at + stride);
      if (ordered && end - at == stride) {
        unsigned above = 0;
        for (std::uint32_t i = 0; i < stride; ++i) above += all[at + std::size_t{i}] > floor ? 1 : 0;
        if (above == 0) at = end;
      }
      for (; at < end; ++at) {
        if (all[at] < floor || (all[at] == floor && ordered) || !holds(at) || !heavier(at, heap.front())) continue;
        std::ranges::pop_heap(heap, heavier);
        heap.back() = at;
        std::ranges::push_heap(heap, heavier);
      }
    }
  });
  std::ranges::sort(heap, heavier);
  return heap;
}

std::optional<std::vector<std::uint32_t>> TermRow::at_least(double threshold, std::uint32_t most,
                                                            std::optional<double>& next_weight) const {
  std::vector<std::uint32_t> heavy;
  with_weights(*this, [&](auto all) {
    paced_for(all.size(), [&](std::uint32_t at) {
      const auto own = static_cast<double>(all[at]);
      if (own < threshold) {
        if ((!next_weight || own > *next_weight) && holds(at)) next_weight = own;
      } else if (heavy.size() <= most && holds(at)) {
        heavy.push_back(at);
      }
    });
  });
  return heavy.size() > most ? std::nullopt : std::optional(std::move(heavy));
}

std::vector<std::uint32_t> TermRow::page(const std::string* after, std::uint32_t count, bool descending,
                                         const KeySource& keys) {
  if (!keys.ordered() && by_key.empty()) {
    grow(by_key, limit());
    std::iota(by_key.begin(), by_key.end(), 0);
    sort_paced(by_key, [&](std::uint32_t a, std::uint32_t b) { return keys.less(code(a), code(b)); });
  }
  const auto position = [&](std::uint32_t step) {
    const std::uint32_t rank = descending ? limit() - 1 - step : step;
    return by_key.empty() ? rank : by_key[rank];
  };
  std::uint32_t step = 0;
  for (std::uint32_t end = after == nullptr ? 0 : limit(); step < end;) {
    const std::uint32_t middle = step + (end - step) / 2;
    const std::string key = keys.key(code(position(middle)));
    if (descending ? key < *after : key > *after) {
      end = middle;
    } else {
      step = middle + 1;
    }
  }
  std::vector<std::uint32_t> positions;
  for (Pacer pacer; step < limit() && positions.size() < count; ++step, pacer.tick()) {
    if (holds(position(step))) positions.push_back(position(step));
  }
  return positions;
}

void TermRow::keep(const std::function<bool(Code)>& accepts) {
  Pacer pacer;
  std::uint32_t size = 0;
  for (std::uint32_t at = 0; at < limit(); ++at, pacer.tick()) {
    if (!holds(at)) continue;
    if (!accepts(code(at))) {
      doc_count -= count(at);
      if (dense()) tallies[at] = 0;
    } else if (!dense()) {
      if (!buckets.empty()) buckets[size] = buckets[at];
      codes[size] = codes[at];
      counts[size++] = counts[at];
    }
  }
  if (dense()) return;
  codes.resize(size);
  counts.resize(size);
  if (!buckets.empty()) buckets.resize(size);
}

void TermRow::include(const std::vector<Code>& all) {
  TermRow full;
  full.doc_count = doc_count;
  for (std::uint32_t at = 0; at < tallies.size(); ++at) {
    if (tallies[at] == 0) continue;
    codes.push_back(at);
  }
  grow(full.codes, all.size() + codes.size());
  full.codes.erase(std::ranges::set_union(all, codes, full.codes.begin()).out, full.codes.end());
  grow(full.counts, full.codes.size());
  grow(full.buckets, full.codes.size(), no_bucket);
  paced_for(full.codes.size(), [&](std::size_t i) {
    if (const std::optional<std::uint32_t> at = find(full.codes[i])) {
      full.counts[i] = count(*at);
      full.buckets[i] = bucket(*at);
    }
  });
  *this = std::move(full);
}

}  // namespace troupe::aggs
