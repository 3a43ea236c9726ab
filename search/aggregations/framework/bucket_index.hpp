#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "search/aggregations/framework/block.hpp"

namespace troupe::aggs {

/// Stands for a key within one shard.
using Code = std::uint64_t;

/// Passes all of some codes, and unless those are thousands, few others.
class CodeFilter {
 public:
  explicit CodeFilter(std::span<const Code> codes);
  bool passes(Code code) const { return slots_[slot_of(code)] != 0; }

 private:
  static constexpr int bits = 14;
  static std::size_t slot_of(Code code) { return code * 0x9E3779B97F4A7C15ULL >> (64 - bits); }

  std::array<std::uint8_t, 1 << bits> slots_{};
};

/// Numbers the pairs of an owner and a code from 0, as they first come.
///
/// It starts as a hash table, which costs a small request nothing, and turns into a plain array by code once a fair
/// share of all possible pairs has come.
class BucketIndex {
 public:
  /// All codes are below `code_count`, unless that is 0.
  explicit BucketIndex(std::uint64_t code_count = 0) : code_count_(code_count) {}

  BucketId size() const { return size_; }
  BucketId owner_limit() const { return owner_limit_; }
  BucketId owner(BucketId bucket) const { return owners_[bucket]; }
  Code code(BucketId bucket) const { return codes_[bucket]; }

  BucketId add(BucketId owner, Code code);
  /// The bucket of each of `codes`, which were read of `block`. Valid until the next call.
  Values<BucketId> add(const Block& block, const Values<Code>& codes);
  /// The same for codes of one owner.
  std::span<const BucketId> add(BucketId owner, std::span<const Code> codes);
  /// Makes room for so many more pairs at once.
  void reserve(std::size_t more, BucketId owner_limit) { make_room(more, owner_limit); }

  /// Adds `count` pairs, of an owner below `owner_limit` and a code, that `pair_at` gives.
  void add_in_turn(BucketId count, BucketId owner_limit,
                   const std::function<std::pair<BucketId, Code>(BucketId)>& pair_at);

  // Nothing may be added after any of these.
  /// By bucket.
  std::vector<Code> take_codes() && {
    codes_.resize(size_);
    return std::move(codes_);
  }
  /// `no_bucket` if the pair has none.
  BucketId find(BucketId owner, Code code);
  /// As `add`, but leaves out the pairs that have no bucket. It is quick where few have.
  Values<BucketId> find(const Block& block, const Values<Code>& codes);
  /// The buckets of `owner`, as they came.
  std::span<BucketId> of_owner(BucketId owner);
  /// The same, by ascending code.
  std::span<const BucketId> sorted(BucketId owner);

 private:
  void make_room(std::size_t more, BucketId owner_limit);
  /// `owners(i)` is the owner of the `i`-th code. There is room for all.
  template <class OwnerOf>
  std::span<BucketId> number(std::span<const Code> codes, OwnerOf owners);
  void rebuild(std::size_t cell_count, bool direct);
  /// The cell that holds the pair's bucket, or `no_bucket` if it has none.
  BucketId& hashed_cell(BucketId owner, Code code);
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
  std::unique_ptr<CodeFilter> filter_;
  std::vector<BucketId> grouped_;
  /// Where each owner's buckets start in `grouped_`.
  std::vector<std::uint32_t> group_starts_;
};

}  // namespace troupe::aggs
