#include <array>

#include "base/bitset.hpp"
#include "index/codec/bit_indexes.hpp"
#include "index/codec/bit_packing.hpp"
#include "index/codec/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/codec/bit_packing_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troupe::HWY_NAMESPACE {

#if TROUPE_EIGHT_LANES
namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::Full256<std::uint32_t>;
using Vector = hn::Vec<Lanes>;

/// Eight values take `bits` bytes. Each half of the vector loads the bytes of four; a shuffle brings each lane the four
/// bytes that hold its value, and a shift and a mask finish it.
class Unpacker {
 public:
  explicit Unpacker(unsigned bits) : upper_(bits / 2), mask_(hn::Set(Lanes(), (1U << bits) - 1)) {
    const Lanes d;
    const Vector lane = hn::Iota(d, 0);
    const Vector loaded_from = hn::IfThenZeroElse(hn::FirstN(d, 4), hn::Set(d, upper_ * 8));
    const Vector bit = lane * hn::Set(d, bits) - loaded_from;
    shuffle_ = hn::ShiftRight<3>(bit) * hn::Set(d, 0x01010101) + hn::Set(d, 0x03020100);
    shift_ = bit & hn::Set(d, 7);
  }

  Vector operator()(const char* packed) const {
    const hn::Full128<std::uint8_t> half;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(packed);
    const auto both = hn::Combine(hn::Full256<std::uint8_t>(), hn::LoadU(half, bytes + upper_), hn::LoadU(half, bytes));
    return (hn::TableLookupBytes(hn::BitCast(Lanes(), both), shuffle_) >> shift_) & mask_;
  }

 private:
  unsigned upper_;
  Vector mask_;
  Vector shuffle_;
  Vector shift_;
};

/// The same for wider values, four at a time: each half of the vector loads the bytes of two.
class WideUnpacker {
 public:
  using WideLanes = hn::Full256<std::uint64_t>;

  /// For the first or the second `four` of eight values.
  WideUnpacker(unsigned bits, unsigned four)
      : lower_(4 * four * bits / 8), upper_((4 * four + 2) * bits / 8), mask_(hn::Set(WideLanes(), low_bits(bits))) {
    std::array<std::uint64_t, 4> shuffle;
    std::array<std::uint64_t, 4> shift;
    for (unsigned lane = 0; lane < 4; ++lane) {
      const unsigned bit = (4 * four + lane) * bits - 8 * (lane < 2 ? lower_ : upper_);
      shuffle[lane] = bit / 8 * 0x0101010101010101ULL + 0x0706050403020100;
      shift[lane] = bit % 8;
    }
    shuffle_ = hn::LoadU(WideLanes(), shuffle.data());
    shift_ = hn::LoadU(WideLanes(), shift.data());
  }

  hn::Vec<WideLanes> operator()(const char* packed) const {
    const hn::Full128<std::uint8_t> half;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(packed);
    const auto both =
        hn::Combine(hn::Full256<std::uint8_t>(), hn::LoadU(half, bytes + upper_), hn::LoadU(half, bytes + lower_));
    return (hn::TableLookupBytes(hn::BitCast(WideLanes(), both), shuffle_) >> shift_) & mask_;
  }

 private:
  unsigned lower_;
  unsigned upper_;
  hn::Vec<WideLanes> mask_;
  hn::Vec<WideLanes> shuffle_;
  hn::Vec<WideLanes> shift_;
};

/// `read(packed, four)` gives the first or the second four of eight values.
template <class Read>
void keep_wide_range(const char* packed, unsigned bits, std::uint64_t low, std::uint64_t high,
                     std::span<std::uint64_t> words, Read read) {
  // Only signed lanes compare, so both sides have their top bit flipped.
  const hn::Full256<std::int64_t> d;
  const auto least = hn::Set(d, to_sortable(low));
  const auto width = hn::Set(d, to_sortable(high - low));
  for (std::size_t w = 0; w < words.size(); ++w) {
    if (words[w] == 0) continue;
    std::uint64_t outside = 0;
#pragma GCC unroll 16
    for (unsigned at = 0; at < 64; at += 4) {
      std::array<std::uint8_t, 8> mask{};
      const auto values = read(packed + (w * 8 + at / 8) * bits, at / 4 % 2);
      hn::StoreMaskBits(d, hn::BitCast(d, values) - least > width, mask.data());
      outside |= std::uint64_t{mask[0]} << at;
    }
    words[w] &= ~outside;
  }
}
#endif

void unpack_bits(const char* packed, unsigned bits, std::uint32_t count, std::uint32_t* out) {
#if TROUPE_EIGHT_LANES
  if (bits <= widest_in_lane) {
    const Unpacker unpack(bits);
    for (std::uint32_t i = 0; i < count; i += 8, packed += bits) hn::StoreU(unpack(packed), Lanes(), out + i);
    return;
  }
#endif
  for (std::uint32_t i = 0; i < count; ++i) out[i] = read_packed(packed, i, bits);
}

void unpack_gaps(const char* packed, unsigned bits, std::uint32_t count, std::uint32_t previous, std::uint32_t* out) {
#if TROUPE_EIGHT_LANES
  if (bits <= widest_in_lane) {
    const Lanes d;
    const Unpacker unpack(bits);
    Vector carry = hn::Set(d, previous);
    for (std::uint32_t i = 0; i < count; i += 8, packed += bits) {
      Vector sums = unpack(packed) + hn::Set(d, 1);
      sums += hn::ShiftLeftLanes<1>(d, sums);
      sums += hn::ShiftLeftLanes<2>(d, sums);
      sums += hn::ConcatLowerLower(d, hn::Broadcast<3>(sums), hn::Zero(d));
      hn::StoreU(sums + carry, d, out + i);
      const Vector totals = hn::Broadcast<3>(sums);
      carry += hn::ConcatUpperUpper(d, totals, totals);
    }
    return;
  }
#endif
  for (std::uint32_t i = 0; i < count; ++i) out[i] = previous += read_packed(packed, i, bits) + 1;
}

void keep_packed_range(const char* packed, unsigned bits, std::uint64_t low, std::uint64_t high,
                       std::span<std::uint64_t> words) {
#if TROUPE_EIGHT_LANES
  if (bits <= widest_in_lane) {
    const Lanes d;
    const Unpacker unpack(bits);
    for (std::size_t w = 0; w < words.size(); ++w) {
      if (words[w] == 0) continue;
      std::uint64_t inside = 0;
      for (unsigned group = 0; group < 8; ++group) {
        const Vector above_low = unpack(packed + (w * 8 + group) * bits) - hn::Set(d, low);
        std::array<std::uint8_t, 8> mask{};
        hn::StoreMaskBits(d, hn::Min(above_low, hn::Set(d, high - low)) == above_low, mask.data());
        inside |= std::uint64_t{mask[0]} << (group * 8);
      }
      words[w] &= inside;
    }
    return;
  }
  if (bits == 64) {
    return keep_wide_range(packed, bits, low, high, words, [](const char* eight, unsigned four) HWY_ATTR {
      return hn::LoadU(hn::Full256<std::uint8_t>(), reinterpret_cast<const std::uint8_t*>(eight) + 32 * four);
    });
  }
  const std::array unpack{WideUnpacker(bits, 0), WideUnpacker(bits, 1)};
  keep_wide_range(packed, bits, low, high, words,
                  [&](const char* eight, unsigned four) HWY_ATTR { return unpack[four](eight); });
#else
  for (std::uint32_t w = 0; w < words.size(); ++w) {
    std::uint64_t outside = 0;
    for_each_bit(words[w], 0U, [&](std::uint32_t bit) {
      outside |= std::uint64_t{read_packed(packed, w * 64 + bit, bits) - low > high - low} << bit;
    });
    words[w] &= ~outside;
  }
#endif
}

std::uint32_t expand_bits(std::span<const std::uint64_t> words, std::uint32_t base, std::uint32_t* out) {
  std::uint32_t* at = out;
  for (std::uint64_t word : words) {
    const int count = std::popcount(word);
#if TROUPE_EIGHT_LANES
    if (count > 8) {
      const Lanes d;
      Vector first = hn::Set(d, base);
      for (int byte = 0; byte < 8; ++byte, word >>= 8, first += hn::Set(d, 8)) {
        const auto indexes = hn::LoadU(hn::Full64<std::uint8_t>(), bit_indexes[word & 0xFF].data());
        hn::StoreU(first + hn::PromoteTo(d, indexes), d, at);
        at += std::popcount(word & 0xFF);
      }
      base += 64;
      continue;
    }
#endif
    // Four at a time whether they are there or not: a mispredicted branch costs more than the spare stores.
    for (std::uint32_t* next = at; word != 0; next += 4) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i, word &= word - 1) next[i] = base + std::countr_zero(word);
    }
    at += count;
    base += 64;
  }
  return at - out;
}

}  // namespace troupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troupe {

HWY_EXPORT(unpack_bits);
HWY_EXPORT(unpack_gaps);
HWY_EXPORT(keep_packed_range);
HWY_EXPORT(expand_bits);

void unpack_bits(const char* packed, unsigned bits, std::uint32_t count, std::uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(unpack_bits)(packed, bits, count, out);
}

void unpack_gaps(const char* packed, unsigned bits, std::uint32_t count, std::uint32_t previous, std::uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(unpack_gaps)(packed, bits, count, previous, out);
}

void keep_packed_range(const char* packed, unsigned bits, std::uint64_t low, std::uint64_t high,
                       std::span<std::uint64_t> words) {
  HWY_DYNAMIC_DISPATCH(keep_packed_range)(packed, bits, low, high, words);
}

std::uint32_t expand_bits(std::span<const std::uint64_t> words, std::uint32_t base, std::uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(expand_bits)(words, base, out);
}

}  // namespace troupe
#endif
