#include "search/aggregations/sketches/distinct_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {
namespace {

constexpr char exact_mark = 'E';
constexpr char registers_mark = 'R';

/// A sketch has a multiple of so many.
using Registers = std::uint8_t __attribute__((vector_size(16)));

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
  while (!hashes.empty() && registers_.empty()) hashes = hashes.subspan(add_exact(hashes));
  add_to_registers(hashes);
}

// The cells are kept sparse, because a probe that meets another hash is a mispredicted branch.
std::size_t DistinctSketch::add_exact(std::span<const std::uint64_t> hashes) {
  const auto insert = [&](std::span<const std::uint64_t> added) {
    std::uint64_t* const cells = cells_.data();
    const std::size_t mask = cells_.size() - 1;
    std::uint32_t fresh = 0;
    for (const std::uint64_t given : added) {
      const std::uint64_t hash = std::max<std::uint64_t>(given, 1);
      std::size_t at = hash & mask;
      while (std::min(cells[at], cells[at] ^ hash) != 0) at = (at + 1) & mask;
      fresh += std::exchange(cells[at], hash) == 0 ? 1 : 0;
    }
    return fresh;
  };
  // So many may all be new; many that are not must not make the cells many.
  hashes = hashes.first(std::min<std::size_t>(hashes.size(), std::min(most_exact_ + 64 - size_, 64 + 7 * size_)));
  if (2 * (size_ + hashes.size()) > cells_.size()) {
    const std::vector<std::uint64_t> old = exact_hashes();
    cells_.assign(std::bit_ceil(std::max<std::size_t>(3 * (size_ + hashes.size()), 16)), 0);
    insert(old);
  }
  size_ += insert(hashes);
  if (size_ > most_exact_) start_registers();
  return hashes.size();
}

void DistinctSketch::copy_exact(void* out) const {
  char* next = static_cast<char*>(out);
  for (const std::uint64_t cell : cells_) {
    std::memcpy(next, &cell, sizeof cell);
    next += cell != 0 ? sizeof cell : 0;
  }
}

std::vector<std::uint64_t> DistinctSketch::exact_hashes() const {
  if (cells_.empty()) return {};
  std::vector<std::uint64_t> hashes(size_ + 1);
  copy_exact(hashes.data());
  hashes.pop_back();
  return hashes;
}

void DistinctSketch::start_registers() {
  grow(registers_, std::size_t{1} << precision_);
  add_to_registers(exact_hashes());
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
  if (!registers_.empty()) return registers_mark + std::string(registers_.begin(), registers_.end());
  std::string out(1 + (size_ + 1) * sizeof(std::uint64_t), exact_mark);
  copy_exact(&out[1]);
  out.resize(out.size() - sizeof(std::uint64_t));
  return out;
}

void DistinctSketch::merge(std::string_view serialized) {
  if (serialized.empty()) return;
  const auto damaged = [] { return illegal_argument("the sketch of a cardinality is damaged"); };
  const std::string_view body = serialized.substr(1);
  const bool exact = serialized.front() == exact_mark;
  if (exact ? body.size() % sizeof(std::uint64_t) != 0 : body.size() != std::size_t{1} << precision_) {
    throw damaged();
  }
  if (exact) {
    std::array<std::uint64_t, 1024> hashes;
    for (std::size_t at = 0; at < body.size(); at += sizeof hashes) {
      const std::size_t bytes = body.copy(reinterpret_cast<char*>(hashes.data()), sizeof hashes, at);
      add(std::span(hashes).first(bytes / sizeof(std::uint64_t)));
    }
    return;
  }
  if (registers_.empty()) start_registers();
  Registers greatest{};
  for (std::size_t at = 0; at < body.size(); at += sizeof(Registers)) {
    const auto own = load<Registers>(reinterpret_cast<const char*>(&registers_[at]));
    const auto other = load<Registers>(&body[at]);
    const Registers merged = own > other ? own : other;
    greatest = greatest > other ? greatest : other;
    std::memcpy(&registers_[at], &merged, sizeof merged);
  }
  for (std::size_t i = 0; i < sizeof greatest; ++i) {
    if (greatest[i] > 64) throw damaged();
  }
}

std::uint64_t DistinctSketch::estimate_of(std::string_view serialized, std::uint32_t threshold) {
  if (!serialized.starts_with(registers_mark)) return serialized.size() / sizeof(std::uint64_t);
  DistinctSketch sketch(threshold);
  sketch.merge(serialized);
  return sketch.estimate();
}

std::uint64_t DistinctSketch::estimate() const {
  if (registers_.empty()) return size_;
  // Several counts for each rank, so that a run of equal ones does not wait for one cell.
  constexpr std::size_t ways = 8;
  std::array<std::array<std::uint32_t, 66>, ways> counts{};
  for (std::size_t at = 0; at < registers_.size(); at += ways) {
    for (std::size_t way = 0; way < ways; ++way) ++counts[way][registers_[at + way]];
  }
  std::array<std::uint32_t, 66> with_rank{};
  for (const auto& own : counts) std::ranges::transform(with_rank, own, with_rank.begin(), std::plus());
  const auto size = static_cast<double>(registers_.size());
  double sum = size * corrected_empty_share(with_rank[0] / size);
  for (int rank = 1; rank < static_cast<int>(with_rank.size()); ++rank) sum += std::ldexp(with_rank[rank], -rank);
  return std::llround(size * size / (2 * std::numbers::ln2) / sum);
}

}  // namespace troupe::aggs
