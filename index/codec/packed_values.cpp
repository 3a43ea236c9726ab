#include "index/codec/packed_values.hpp"

#include <algorithm>

#include "base/bitset.hpp"

namespace troupe {
namespace {

/// From this many wanted values on, decoding a whole block costs less than reading each.
constexpr std::size_t worth_unpacking = 64;

/// The fixed length lets the compiler vectorise the loop.
template <class T>
void restore_block(const std::uint32_t* __restrict distances, unsigned shift, T least, T* __restrict out) {
  for (std::uint32_t i = 0; i < PackedValues::block_size; ++i) out[i] = least + (static_cast<T>(distances[i]) << shift);
}

}  // namespace

PackedValues::PackedValues(const char* section, const Layout& layout)
    : section_(section),
      blocks_(reinterpret_cast<const Block*>(section + layout.blocks)),
      size_(layout.size),
      bounds_(layout.bounds) {}

ValueBounds PackedValues::bounds(std::uint32_t from, std::uint32_t to) const {
  ValueBounds found;
  if (from >= to) return found;
  for (std::uint32_t block = from / block_size; block <= (to - 1) / block_size; ++block) {
    found.extend(blocks_[block].bounds);
  }
  return found;
}

std::uint32_t PackedValues::lower_bound(std::int64_t value) const {
  const std::span blocks(blocks_, (size_ + block_size - 1) / block_size);
  const auto block = std::ranges::partition_point(blocks, [&](const Block& held) { return held.bounds.max < value; });
  if (block == blocks.end()) return size_;
  std::uint32_t low = (block - blocks.begin()) * block_size;
  for (std::uint32_t left = std::min(block_size, size_ - low); left > 1; left -= left / 2) {
    low += value_in(*block, low + left / 2 - 1) < value ? left / 2 : 0;
  }
  return low;
}

template <class T>
void PackedValues::gather_as(std::span<const std::uint32_t> indexes, T* out) const {
  std::array<std::uint32_t, block_size> distances;
  for (auto first = indexes.begin(); first != indexes.end();) {
    const std::uint32_t number = *first / block_size;
    const Block& block = blocks_[number];
    const char* const packed = section_ + block.offset;
    const unsigned bits = block.bits;
    const unsigned shift = block.shift;
    const auto least = static_cast<T>(block.bounds.min);
    const std::uint32_t end = (number + 1) * block_size;
    const std::size_t left = indexes.end() - first;
    if (bits > 32 || left < worth_unpacking || first[worth_unpacking - 1] >= end) {
      for (; first != indexes.end() && *first < end; ++first) {
        *out++ = least + static_cast<T>(read_packed(packed, *first % block_size, bits) << shift);
      }
      continue;
    }
    unpack_bits(packed, bits, std::min(size_, end) - number * block_size, distances.data());
    if (left >= block_size && first[block_size - 1] < end) {
      restore_block(distances.data(), shift, least, out);
      first += block_size;
      out += block_size;
      continue;
    }
    for (; first != indexes.end() && *first < end; ++first) {
      *out++ = least + (static_cast<T>(distances[*first % block_size]) << shift);
    }
  }
}

void PackedValues::gather(std::span<const std::uint32_t> indexes, std::int64_t* out) const {
  gather_as(indexes, reinterpret_cast<std::uint64_t*>(out));
}

void PackedValues::gather(std::span<const std::uint32_t> indexes, std::uint32_t* out) const { gather_as(indexes, out); }

bool PackedValues::keep_range(std::uint32_t block, ValueBounds range, std::uint64_t* words) const {
  const Block& held = blocks_[block];
  const std::span<std::uint64_t> bits(words, block_size / 64);
  if (range.contains(held.bounds)) return true;
  if (!range.overlaps(held.bounds)) {
    std::ranges::fill(bits, 0);
    return true;
  }
  const auto distance = [&](std::int64_t value) {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(held.bounds.min);
  };
  const std::uint64_t least = distance(std::max(range.min, held.bounds.min));
  const std::uint64_t low = (least >> held.shift) + ((least & low_bits(held.shift)) != 0 ? 1 : 0);
  const std::uint64_t high = distance(std::min(range.max, held.bounds.max)) >> held.shift;
  if (low > high) {
    std::ranges::fill(bits, 0);
    return false;
  }
  // The last block may be short.
  const std::uint32_t count = std::min(block_size, size_ - block * block_size);
  const std::size_t used = (count + 63) / 64;
  std::ranges::fill(bits.subspan(used), 0);
  if (count % 64 != 0) {
    bits[used - 1] &= low_bits(count % 64);
    for_each_bit(bits[used - 1], count / 64 * 64, [&](std::uint32_t index) {
      if (!range.contains(value_in(held, index))) bits[used - 1] &= ~(1ULL << (index % 64));
    });
  }
  keep_packed_range(section_ + held.offset, held.bits, low, high, bits.first(count / 64));
  return false;
}

void PackedValuesWriter::write_block(std::uint32_t count) {
  const auto [least, greatest] = std::ranges::minmax(std::span(pending_).first(count));
  std::array<std::uint64_t, PackedValues::block_size> distances;
  std::uint64_t any = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    any |= distances[i] = static_cast<std::uint64_t>(pending_[i]) - static_cast<std::uint64_t>(least);
  }
  const unsigned shift = any == 0 ? 0 : std::countr_zero(any);
  for (std::uint32_t i = 0; shift != 0 && i < count; ++i) distances[i] >>= shift;
  const unsigned bits = packed_width(any >> shift);
  blocks_.push_back({{least, greatest}, out_.offset(), bits, shift});
  layout_.bounds.extend({least, greatest});
  append_packed(out_.buffer(), std::span<const std::uint64_t>(distances).first(count), bits);
  out_.spill();
}

PackedValues::Layout PackedValuesWriter::finish() {
  if (const std::uint32_t rest = layout_.size % PackedValues::block_size; rest != 0) write_block(rest);
  layout_.blocks = out_.append_aligned(blocks_);
  return layout_;
}

}  // namespace troupe
