#pragma once

// Integers of one width, one after another from the lowest bit up. Unlike interleaved layouts this serves both a
// vector decoder and the reading of a single value. Readers load past the end: see ByteSink::padding.

#include <bit>
#include <cstdint>
#include <span>
#include <string>

#include "base/bytes.hpp"

namespace troupe {

/// The width in which values up to `greatest` are packed. Widths that one 8-byte load cannot read become 64.
constexpr unsigned packed_width(std::uint64_t greatest) {
  const auto bits = static_cast<unsigned>(std::bit_width(greatest));
  return bits > 57 ? 64 : bits;
}

/// A value of up to this many bits lies within four bytes, wherever it starts, and so fits the lane of a vector.
constexpr unsigned widest_in_lane = 25;

constexpr std::size_t packed_bytes(std::size_t count, unsigned bits) { return (count * bits + 7) / 8; }

void append_packed(std::string& out, std::span<const std::uint32_t> values, unsigned bits);
void append_packed(std::string& out, std::span<const std::uint64_t> values, unsigned bits);

inline std::uint64_t read_packed(const char* packed, std::uint32_t index, unsigned bits) {
  const std::size_t bit = std::size_t{index} * bits;
  const std::uint64_t mask = bits == 64 ? ~0ULL : (1ULL << bits) - 1;
  return (load<std::uint64_t>(packed + bit / 8) >> (bit % 8)) & mask;
}

/// Decodes `count` values of at most 32 bits. `out` has room for `count` rounded up to a multiple of 8.
void unpack_bits(const char* packed, unsigned bits, std::uint32_t count, std::uint32_t* out);
/// As `unpack_bits`, for gaps: each result is the one before it (at first `previous`), plus the value, plus one.
void unpack_gaps(const char* packed, unsigned bits, std::uint32_t count, std::uint32_t previous, std::uint32_t* out);
/// For each 64 values, clears in one of `words` the bits of those outside [low, high].
/// Values whose word is zero are not read. `high` fits the width.
void keep_packed_range(const char* packed, unsigned bits, std::uint64_t low, std::uint64_t high,
                       std::span<std::uint64_t> words);
/// Writes `base` plus the index of each set bit, and returns their number. May write 16 items more.
std::uint32_t expand_bits(std::span<const std::uint64_t> words, std::uint32_t base, std::uint32_t* out);

}  // namespace troupe
