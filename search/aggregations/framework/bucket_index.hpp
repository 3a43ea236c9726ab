#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/aggregations/framework/block.hpp"

namespace troupe::aggs {

/// Stands for a key within one shard.
using Code = std::uint64_t;

/// Numbers the pairs of an owner and a code from 0, as they first come.
///
/// It starts as a hash table, which costs a small request nothing, and turns into a plain array by code once a fair
/// share of all possible pairs has come.
class BucketIndex {
 public:
  /// All codes are below `code_count`, unless that is 0.
  explicit BucketIndex(std::uint64_t code_count = 0) : code_count_(code_count) {}

  BucketId size() const { return size_; }
  Code code(BucketId bucket) const { return codes_[bucket]; }

  BucketId add(BucketId owner, Code code);
  /// The bucket of each of `codes`, which were read of `block`. Valid until the next call.
  Values<BucketId> add(const Block& block, const Values<Code>& codes);
  /// As `add`, but leaves out the pairs that have no bucket yet. Only if `code_count` is 0.
  Values<BucketId> find(const Block& block, const Values<Code>& codes);

  /// The buckets of `owner`, by ascending code. Nothing may be added afterwards.
  std::span<const BucketId> sorted(BucketId owner);

 private:
  void make_room(std::size_t more, BucketId owner_limit);
  void rebuild(std::size_t cell_count, bool direct);
  /// The cell that holds the pair's bucket, or `no_bucket` if it has none.
  BucketId& hashed_cell(BucketId owner, Code code);
  BucketId& direct_cell(BucketId owner, Code code) { return cells_[owner * code_count_ + code]; }
  void group_by_owner();

  std::uint64_t code_count_;
  BucketId size_ = 0;
  BucketId owner_limit_ = 0;
  /// By bucket; longer than `size_`.
  std::vector<Code> codes_;
  std::vector<BucketId> owners_;
  std::vector<BucketId> cells_;
  bool direct_ = false;
  int hash_shift_ = 0;

  std::vector<BucketId> found_;
  std::vector<std::uint32_t> found_places_;
  std::vector<BucketId> grouped_;
  /// Where each owner's buckets start in `grouped_`.
  std::vector<std::uint32_t> group_starts_;
};

}  // namespace troupe::aggs
