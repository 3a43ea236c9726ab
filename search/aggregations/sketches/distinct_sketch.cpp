#include "search/aggregations/sketches/distinct_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {
namespace {

constexpr char exact_mark = 'E';
constexpr char registers_mark = 'R';

/// The share of empty registers, corrected as in Ertl's "New cardinality estimation algorithms for HyperLogLog
/// sketches". That estimator has no bias at any count, so it needs none of HyperLogLog++'s tables.
double corrected_empty_share(double share) {
  double sum = share;
  for (double factor = 1, previous = -1; sum != previous; factor *= 2) {
    share *= share;
    previous = sum;
    sum += share * factor;
  }
  return sum;
}

}  // namespace

DistinctSketch::DistinctSketch(std::uint32_t threshold)
    : precision_(std::clamp<unsigned>(std::bit_width((threshold * 4 + 2) / 3 * 4), 4, 18)),
      most_exact_(std::max(threshold, (3U << precision_) / 16)) {}

void DistinctSketch::add(std::span<const std::uint64_t> hashes) {
  std::size_t i = 0;
  for (; i < hashes.size() && registers_.empty(); ++i) add_exact(std::max<std::uint64_t>(hashes[i], 1));
  add_to_registers(hashes.subspan(i));
}

void DistinctSketch::add_exact(std::uint64_t hash) {
  const auto cell_of = [&](std::uint64_t wanted) -> std::uint64_t& {
    std::size_t at = wanted & (cells_.size() - 1);
    while (cells_[at] != 0 && cells_[at] != wanted) at = (at + 1) & (cells_.size() - 1);
    return cells_[at];
  };
  if (2 * size_ >= cells_.size()) {
    std::vector<std::uint64_t> old = std::exchange(cells_, {});
    grow(cells_, std::max<std::size_t>(4, 4 * old.size()));
    for (const std::uint64_t held : old) {
      if (held != 0) cell_of(held) = held;
    }
  }
  if (std::exchange(cell_of(hash), hash) == 0 && ++size_ > most_exact_) start_registers();
}

void DistinctSketch::start_registers() {
  grow(registers_, std::size_t{1} << precision_);
  std::erase(cells_, 0);
  add_to_registers(cells_);
  release(cells_);
}

void DistinctSketch::add_to_registers(std::span<const std::uint64_t> hashes) {
  std::uint8_t* const registers = registers_.data();
  const unsigned shift = 64 - precision_;
  for (const std::uint64_t hash : hashes) {
    const auto rank = static_cast<std::uint8_t>(std::countr_zero(hash | 1ULL << shift) + 1);
    registers[hash >> shift] = std::max(registers[hash >> shift], rank);
  }
}

std::string DistinctSketch::serialize() const {
  std::string out(1, registers_.empty() ? exact_mark : registers_mark);
  out.append(reinterpret_cast<const char*>(registers_.data()), registers_.size());
  for (const std::uint64_t hash : cells_) {
    if (hash != 0) append_fixed(out, hash);
  }
  return out;
}

void DistinctSketch::merge(std::string_view serialized) {
  if (serialized.empty()) return;
  const std::string_view body = serialized.substr(1);
  const bool exact = serialized.front() == exact_mark;
  const auto is_rank = [](std::uint8_t rank) { return rank <= 64; };
  if (exact ? body.size() % sizeof(std::uint64_t) != 0
            : body.size() != std::size_t{1} << precision_ || !std::ranges::all_of(body, is_rank)) {
    throw illegal_argument("the sketch of a cardinality is damaged");
  }
  if (exact) {
    std::vector<std::uint64_t> hashes(body.size() / sizeof(std::uint64_t));
    body.copy(reinterpret_cast<char*>(hashes.data()), body.size());
    return add(hashes);
  }
  if (registers_.empty()) start_registers();
  std::ranges::transform(registers_, body, registers_.begin(),
                         [](std::uint8_t own, std::uint8_t other) { return std::max(own, other); });
}

std::uint64_t DistinctSketch::estimate() const {
  if (registers_.empty()) return size_;
  std::array<std::uint32_t, 66> with_rank{};
  for (const std::uint8_t rank : registers_) ++with_rank[rank];
  const auto size = static_cast<double>(registers_.size());
  double sum = size * corrected_empty_share(with_rank[0] / size);
  for (int rank = 1; rank < static_cast<int>(with_rank.size()); ++rank) sum += std::ldexp(with_rank[rank], -rank);
  return std::llround(size * size / (2 * std::numbers::ln2) / sum);
}

}  // namespace troupe::aggs
