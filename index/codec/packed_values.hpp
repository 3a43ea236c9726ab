#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "index/codec/bit_packing.hpp"
#include "index/codec/byte_sink.hpp"
#include "index/codec/value_bounds.hpp"

namespace troupe {

/// An array of integers in blocks of 512. A block keeps its least and greatest value, and each value as its distance
/// from the least, less the low zero bits that all distances share, in as few bits as the greatest needs.
/// A view of mapped memory; thread-safe.
class PackedValues {
 public:
  static constexpr std::uint32_t block_size = 512;

  /// Where the array lies in its section.
  struct Layout {
    std::uint64_t blocks = 0;
    std::uint32_t size = 0;
    ValueBounds bounds;
    TROUPE_FIELDS(blocks, size, bounds)
  };

  struct Block {
    ValueBounds bounds;
    std::uint64_t offset : 48;
    std::uint64_t bits : 8;
    std::uint64_t shift : 8;
  };

  PackedValues() = default;
  PackedValues(const char* section, const Layout& layout);

  std::uint32_t size() const { return size_; }
  ValueBounds bounds() const { return bounds_; }
  /// Whether, to judge by the first block, vector instructions can compare the values.
  bool is_narrow() const { return size_ == 0 || blocks_[0].bits <= widest_in_lane; }
  /// Encloses the values at [from, to), to the precision of a block.
  ValueBounds bounds(std::uint32_t from, std::uint32_t to) const;

  std::int64_t operator[](std::uint32_t index) const { return value_in(blocks_[index / block_size], index); }
  /// The index of the first value that is not less than `value`. Only if the values ascend.
  std::uint32_t lower_bound(std::int64_t value) const;
  /// `indexes` ascend. The 32-bit form cuts the values.
  void gather(std::span<const std::uint32_t> indexes, std::int64_t* out) const;
  void gather(std::span<const std::uint32_t> indexes, std::uint32_t* out) const;
  /// Among the 8 words that stand for the values of `block`, clears the bits of those outside `range`.
  /// Returns whether the block's bounds were enough to tell.
  bool keep_range(std::uint32_t block, ValueBounds range, std::uint64_t* words) const;

 private:
  std::int64_t value_in(const Block& block, std::uint32_t index) const {
    const std::uint64_t distance = read_packed(section_ + block.offset, index % block_size, block.bits) << block.shift;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(block.bounds.min) + distance);
  }
  template <class T>
  void gather_as(std::span<const std::uint32_t> indexes, T* out) const;

  const char* section_ = nullptr;
  const Block* blocks_ = nullptr;
  std::uint32_t size_ = 0;
  ValueBounds bounds_;
};

/// Writes a `PackedValues`. Several writers may share one sink.
class PackedValuesWriter {
 public:
  explicit PackedValuesWriter(ByteSink& out) : out_(out) {}

  void add(std::int64_t value) {
    pending_[layout_.size++ % PackedValues::block_size] = value;
    if (layout_.size % PackedValues::block_size == 0) write_block(PackedValues::block_size);
  }
  std::uint32_t size() const { return layout_.size; }
  PackedValues::Layout finish();

 private:
  void write_block(std::uint32_t count);

  ByteSink& out_;
  std::array<std::int64_t, PackedValues::block_size> pending_{};
  std::vector<PackedValues::Block> blocks_;
  PackedValues::Layout layout_;
};

}  // namespace troupe
