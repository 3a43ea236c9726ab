#include "search/aggregations/framework/bucket_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/pacing.hpp"
#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {
namespace {

/// A small table is kept sparse, so that a probe seldom meets another pair.
constexpr std::size_t fewest_cells = 1024;
/// The array may have this many cells for each bucket.
constexpr std::size_t direct_cells_per_bucket = 32;
constexpr std::size_t always_direct_cells = 1024;
constexpr std::size_t cached_cells = 1 << 16;

std::uint64_t hash_pair(BucketId owner, Code code) {
  return ((code ^ (code >> 29)) + owner * 0xD6E8FEB86659FD93ULL) * 0x9E3779B97F4A7C15ULL;
}

}  // namespace

CodeFilter::CodeFilter(std::span<const Code> codes) {
  paced_for(codes.size(), [&](std::size_t i) { slots_[slot_of(codes[i])] = 1; });
}

inline BucketId& BucketIndex::hashed_cell(BucketId owner, Code code) {
  for (std::size_t at = hash_pair(owner, code) >> hash_shift_;; at = (at + 1) & (cells_.size() - 1)) {
    BucketId& cell = cells_[at];
    if (cell == no_bucket || (codes_[cell] == code && owners_[cell] == owner)) return cell;
  }
}

void BucketIndex::make_room(std::size_t more, BucketId owner_limit) {
  const std::size_t most = size_ + more + 1;
  grow(codes_, most);
  grow(owners_, most);
  owner_limit = std::max(owner_limit_, owner_limit);
  const std::size_t most_direct = std::max(most * direct_cells_per_bucket, always_direct_cells);
  if (code_count_ != 0 && code_count_ <= most_direct / owner_limit) {
    direct_ ? grow(cells_, owner_limit * code_count_, no_bucket) : rebuild(owner_limit * code_count_, true);
  } else if (direct_ ? cells_.size() < owner_limit * code_count_ : cells_.size() < 2 * most) {
    const bool outgrown = direct_;
    rebuild(std::bit_ceil(std::max(2 * most, std::min(fewest_cells, 16 * most))), false);
    if (outgrown) code_count_ = 0;  // Owners would outgrow the array again.
  }
  owner_limit_ = owner_limit;
}

// A timeout may interrupt this, and must leave the cells as they were.
void BucketIndex::rebuild(std::size_t cell_count, bool direct) {
  std::vector<BucketId> cells(cell_count, no_bucket);
  const int shift = 64 - std::countr_zero(cell_count);
  paced_for(size_, [&](BucketId bucket) {
    std::size_t at =
        direct ? owners_[bucket] * code_count_ + codes_[bucket] : hash_pair(owners_[bucket], codes_[bucket]) >> shift;
    while (cells[at] != no_bucket) at = (at + 1) & (cell_count - 1);
    cells[at] = bucket;
  });
  cells_ = std::move(cells);
  hash_shift_ = shift;
  direct_ = direct;
}

BucketId BucketIndex::add(BucketId owner, Code code) { return add(owner, {&code, 1}).front(); }

template <class OwnerOf>
std::span<BucketId> BucketIndex::number(std::span<const Code> codes, OwnerOf owners) {
  grow(found_, codes.size());
  // Whether a pair is new cannot be predicted, so each is written as if it were, and kept by arithmetic.
  const auto with_cells = [&](auto cell_of) {
    BucketId next = size_;
    Code* const new_codes = codes_.data();
    BucketId* const new_owners = owners_.data();
    BucketId* const found = found_.data();
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const BucketId owner = owners(i);
      const Code code = codes[i];
      BucketId& cell = cell_of(owner, code, i);
      const BucketId bucket = std::min(cell, next);
      found[i] = cell = bucket;
      new_codes[next] = code;
      new_owners[next] = owner;
      next += static_cast<BucketId>(bucket == next);
    }
    size_ = next;
  };
  if (!direct_) {
    with_cells([&](BucketId owner, Code code, std::size_t) -> BucketId& { return hashed_cell(owner, code); });
    return {found_.data(), codes.size()};
  }
  const auto cell_of = [cells = cells_.data(), row = code_count_](BucketId owner, Code code, std::size_t) -> BucketId& {
    return cells[owner * row + code];
  };
  // Each step of the numbering waits for the one before, so its misses would not overlap.
  if (cells_.size() > cached_cells) {
    constexpr std::size_t ahead = 32;
    with_cells([&](BucketId owner, Code code, std::size_t i) -> BucketId& {
      const std::size_t later = std::min(i + ahead, codes.size() - 1);
      __builtin_prefetch(&cell_of(owners(later), codes[later], later), 1);
      return cell_of(owner, code, i);
    });
    return {found_.data(), codes.size()};
  }
  with_cells(cell_of);
  return {found_.data(), codes.size()};
}

std::span<const BucketId> BucketIndex::add(BucketId owner, std::span<const Code> codes) {
  make_room(codes.size(), owner + 1);
  return number(codes, [owner](std::size_t) { return owner; });
}

Values<BucketId> BucketIndex::add(const Block& block, const Values<Code>& codes) {
  const BucketId* const owners = block.owners();
  if (owners == nullptr) {
    add(block.owner(), codes.values);
  } else {
    make_room(codes.size(), block.owner_limit());
    number(codes.values, [owners, codes](std::size_t i) { return owners[codes.place(i)]; });
  }
  return {{found_.data(), codes.size()}, codes.places};
}

void BucketIndex::add_in_turn(BucketId count, BucketId owner_limit,
                              const std::function<std::pair<BucketId, Code>(BucketId)>& pair_at) {
  if (count != 0) make_room(count, owner_limit);
  std::vector<Code> codes;
  std::vector<BucketId> owners(std::min(DocWindow::size, count));
  for (BucketId from = 0; from < count; from += codes.size(), checkpoint()) {
    codes.resize(std::min(DocWindow::size, count - from));
    for (std::size_t i = 0; i < codes.size(); ++i) std::tie(owners[i], codes[i]) = pair_at(from + i);
    number(codes, [&](std::size_t i) { return owners[i]; });
  }
}

BucketId BucketIndex::find(BucketId owner, Code code) {
  if (owner >= owner_limit_) return no_bucket;
  if (!direct_) return hashed_cell(owner, code);
  return code < code_count_ ? cells_[owner * code_count_ + code] : no_bucket;
}

Values<BucketId> BucketIndex::find(const Block& block, const Values<Code>& codes) {
  if (size_ == 0) return {};
  if (filter_ == nullptr) filter_ = std::make_unique<CodeFilter>(std::span(codes_).first(size_));
  grow(found_, codes.size());
  grow(found_places_, codes.size());
  BucketId* const found = found_.data();
  std::uint32_t* const places = found_places_.data();
  const CodeFilter& filter = *filter_;
  const std::span<const Code> given = codes.values;
  std::size_t passed = 0;
  for (std::uint32_t i = 0; i < given.size(); ++i) {
    places[passed] = i;
    passed += filter.passes(given[i]) ? 1 : 0;
  }
  std::size_t size = 0;
  for (const std::uint32_t i : std::span(places, passed)) {
    const BucketId bucket = find(block.owner_at(codes.place(i)), given[i]);
    found[size] = bucket;
    places[size] = codes.place(i);
    size += static_cast<std::size_t>(bucket != no_bucket);
  }
  return {{found, size}, places};
}

void BucketIndex::group_by_owner() {
  grow(grouped_, size_);
  grow(group_starts_, std::size_t{owner_limit_} + 2);
  if (owner_limit_ == 1) {
    std::iota(grouped_.begin(), grouped_.end(), 0);
    group_starts_[1] = size_;
    return;
  }
  paced_for(size_, [&](BucketId bucket) { ++group_starts_[owners_[bucket] + 2]; });
  std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());
  paced_for(size_, [&](BucketId bucket) { grouped_[group_starts_[owners_[bucket] + 1]++] = bucket; });
}

std::span<BucketId> BucketIndex::of_owner(BucketId owner) {
  if (owner >= owner_limit_) return {};
  if (group_starts_.empty()) group_by_owner();
  return {grouped_.data() + group_starts_[owner], grouped_.data() + group_starts_[owner + 1]};
}

std::span<const BucketId> BucketIndex::sorted(BucketId owner) {
  std::span<BucketId> buckets = of_owner(owner);
  sort_paced(buckets, {}, [&](BucketId bucket) { return codes_[bucket]; });
  return buckets;
}

}  // namespace troupe::aggs
