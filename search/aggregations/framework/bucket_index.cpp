#include "search/aggregations/framework/bucket_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {
namespace {

/// A small table is kept sparse, so that a probe seldom meets another pair.
constexpr std::size_t fewest_cells = 1024;
/// The array may have this many cells for each bucket.
constexpr std::size_t direct_cells_per_bucket = 32;

}  // namespace

inline BucketId& BucketIndex::hashed_cell(BucketId owner, Code code) {
  const std::uint64_t mixed = (code ^ (code >> 29)) + owner * 0xD6E8FEB86659FD93ULL;
  for (std::size_t at = mixed * 0x9E3779B97F4A7C15ULL >> hash_shift_;; at = (at + 1) & (cells_.size() - 1)) {
    BucketId& cell = cells_[at];
    if (cell == no_bucket || (codes_[cell] == code && owners_[cell] == owner)) return cell;
  }
}

void BucketIndex::make_room(std::size_t more, BucketId owner_limit) {
  const std::size_t most = size_ + more + 1;
  grow(codes_, most);
  grow(owners_, most);
  owner_limit_ = std::max(owner_limit_, owner_limit);

  const bool direct = code_count_ != 0 && code_count_ <= (most * direct_cells_per_bucket) / owner_limit_;
  if (direct && !direct_) return rebuild(owner_limit_ * code_count_, true);
  if (direct) return grow(cells_, owner_limit_ * code_count_, no_bucket);
  if (direct_ ? cells_.size() < owner_limit_ * code_count_ : cells_.size() < 2 * most) {
    if (direct_) code_count_ = 0;  // Owners outgrow the array, and would again.
    rebuild(std::max(fewest_cells, std::bit_ceil(2 * most)), false);
  }
}

// A timeout may interrupt this, which leaves the cells incomplete. Only `sorted` is called after that.
void BucketIndex::rebuild(std::size_t cell_count, bool direct) {
  direct_ = false;
  release(cells_);
  grow(cells_, cell_count, no_bucket);
  hash_shift_ = 64 - std::countr_zero(cell_count);
  paced_for(size_, [&](BucketId bucket) {
    (direct ? direct_cell(owners_[bucket], codes_[bucket]) : hashed_cell(owners_[bucket], codes_[bucket])) = bucket;
  });
  direct_ = direct;
}

BucketId BucketIndex::add(BucketId owner, Code code) {
  make_room(1, owner + 1);
  BucketId& cell = direct_ ? direct_cell(owner, code) : hashed_cell(owner, code);
  if (cell == no_bucket) {
    codes_[size_] = code;
    owners_[size_] = owner;
    cell = size_++;
  }
  return cell;
}

Values<BucketId> BucketIndex::add(const Block& block, const Values<Code>& codes) {
  make_room(codes.size(), block.owner_limit());
  grow(found_, codes.size());
  // Whether a pair is new cannot be predicted, so each is written as if it were, and kept by arithmetic.
  const auto number = [&](auto cell_of, auto owner_of) {
    BucketId next = size_;
    Code* const new_codes = codes_.data();
    BucketId* const new_owners = owners_.data();
    BucketId* const found = found_.data();
    const std::span<const Code> given = codes.values;
    for (std::size_t i = 0; i < given.size(); ++i) {
      const BucketId owner = owner_of(i);
      const Code code = given[i];
      BucketId& cell = cell_of(owner, code);
      const BucketId bucket = std::min(cell, next);
      found[i] = cell = bucket;
      new_codes[next] = code;
      new_owners[next] = owner;
      next += static_cast<BucketId>(bucket == next);
    }
    size_ = next;
  };
  const auto any_owner = [&](std::size_t i) { return block.owner_at(codes.place(i)); };
  if (!direct_) {
    number([&](BucketId owner, Code code) -> BucketId& { return hashed_cell(owner, code); }, any_owner);
  } else if (block.owners() != nullptr) {
    number([&](BucketId owner, Code code) -> BucketId& { return direct_cell(owner, code); }, any_owner);
  } else {
    number([row = &direct_cell(block.owner(), 0)](BucketId, Code code) -> BucketId& { return row[code]; },
           [owner = block.owner()](std::size_t) { return owner; });
  }
  return {{found_.data(), codes.size()}, codes.places};
}

Values<BucketId> BucketIndex::find(const Block& block, const Values<Code>& codes) {
  if (size_ == 0) return {};
  grow(found_, codes.size());
  grow(found_places_, codes.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const std::uint32_t place = codes.place(i);
    const BucketId bucket = hashed_cell(block.owner_at(place), codes.values[i]);
    if (bucket == no_bucket) continue;
    found_[size] = bucket;
    found_places_[size++] = place;
  }
  return {{found_.data(), size}, found_places_.data()};
}

void BucketIndex::group_by_owner() {
  grow(grouped_, std::size_t{size_} + 1);
  grow(group_starts_, std::size_t{owner_limit_} + 2);
  if (direct_) {
    std::uint32_t size = 0;
    for (BucketId owner = 0; owner < owner_limit_; ++owner) {
      paced_for(code_count_, [&size, row = &direct_cell(owner, 0), grouped = grouped_.data()](std::size_t code) {
        const BucketId bucket = row[code];
        grouped[size] = bucket;
        size += static_cast<std::uint32_t>(bucket != no_bucket);
      });
      group_starts_[owner + 1] = size;
    }
  } else {
    paced_for(size_, [&](BucketId bucket) { ++group_starts_[owners_[bucket] + 2]; });
    std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());
    paced_for(size_, [&](BucketId bucket) { grouped_[group_starts_[owners_[bucket] + 1]++] = bucket; });
  }
  release(cells_);
}

std::span<const BucketId> BucketIndex::sorted(BucketId owner) {
  if (owner >= owner_limit_) return {};
  if (group_starts_.empty()) group_by_owner();
  const std::span buckets(grouped_.data() + group_starts_[owner], grouped_.data() + group_starts_[owner + 1]);
  if (!direct_) {
    Pacer pacer;
    std::sort(buckets.begin(), buckets.end(), [&](BucketId a, BucketId b) {
      pacer.tick();
      return codes_[a] < codes_[b];
    });
  }
  return buckets;
}

}  // namespace troupe::aggs
