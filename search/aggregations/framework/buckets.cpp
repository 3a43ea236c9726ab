#include "search/aggregations/framework/buckets.hpp"

#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {

void Buckets::add(const Block& block) {
  grow(counts_, block.owner_limit());
  if (block.origin().doc_counts != nullptr) {
    grow(weighed_, block.owner_limit());
    for (std::uint32_t place = 0; place < block.size(); ++place)
      weighed_[block.owner_at(place)] += block.origin().doc_count(block.docs()[place]);
  } else if (block.owners() != nullptr) {
    scatter(
        counts_, block.size(), [owners = block.owners()](std::size_t i) { return owners[i]; },
        [](std::uint32_t& count, std::size_t) { ++count; });
  } else {
    counts_[block.owner()] += block.size();
  }
  children_.collect(block);
}

BucketId Buckets::slot_limit(const Block& block, std::uint32_t slots) const {
  const std::uint64_t limit = std::uint64_t{block.owner_limit()} * slots;
  if (limit >= no_bucket) throw too_many_buckets(max_buckets(scope_.shard.cluster_settings()), limit);
  return limit;
}

void Buckets::add(const Block& block, const DocWindow& docs, std::uint32_t slot, std::uint32_t slots) {
  if (docs.none()) return;
  const BucketId limit = slot_limit(block, slots);
  if (block.owners() == nullptr) return add(Block(block.origin(), docs, block.owner() * slots + slot));

  BlockArray<DocId> kept;
  BlockArray<BucketId> buckets;
  std::uint32_t size = 0;
  const std::span<const DocId> all = block.docs();
  for (std::uint32_t place = 0; place < all.size(); ++place) {
    kept[size] = all[place];
    buckets[size] = block.owners()[place] * slots + slot;
    size += static_cast<std::uint32_t>(docs.test(all[place]));
  }
  add(Block(block.origin(), {kept.data(), size}, buckets.data(), limit));
}

// A block holds a document once, so documents in several buckets go down in layers: the first bucket of each document,
// then the second of those that have one, and so on.
void Buckets::add(const Block& block, const Values<BucketId>& buckets, BucketId limit) {
  if (buckets.size() == 0) return;
  const std::span<const DocId> docs = block.docs();
  if (buckets.places == nullptr) return add(Block(block.origin(), docs, buckets.values.data(), limit));

  BlockArray<std::uint32_t> cursors;
  std::uint32_t size = 0;
  for (std::uint32_t i = 0; i < buckets.size(); ++i) {
    if (i == 0 || buckets.places[i] != buckets.places[i - 1]) cursors[size++] = i;
  }
  BlockArray<DocId> layer_docs;
  BlockArray<BucketId> layer_buckets;
  while (size != 0) {
    std::uint32_t remaining = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      const std::uint32_t at = cursors[i];
      layer_docs[i] = docs[buckets.places[at]];
      layer_buckets[i] = buckets.values[at];
      if (at + 1 < buckets.size() && buckets.places[at + 1] == buckets.places[at]) cursors[remaining++] = at + 1;
    }
    add(Block(block.origin(), {layer_docs.data(), size}, layer_buckets.data(), limit));
    size = remaining;
  }
}

void Buckets::build(Owners buckets, AggregationTable& table) {
  table.counts.resize(buckets.size());
  paced_for(buckets.size(), [&](std::size_t i) { table.counts[i] = count(buckets[i]); });
  table.children = children_.build(buckets);
}

AggregationTable Buckets::build_slots(Owners owners, std::uint32_t slots) {
  std::vector<BucketId> buckets(owners.size() * slots);
  paced_for(buckets.size(), [&](std::size_t i) {
    buckets[i] = std::min<std::uint64_t>(std::uint64_t{owners[i / slots]} * slots + i % slots, no_bucket);
  });
  AggregationTable table;
  build(buckets, table);
  return table;
}

}  // namespace troupe::aggs
