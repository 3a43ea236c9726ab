#pragma once

#include <deque>
#include <string>
#include <vector>

#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe::test {

/// Shards of real segments, and a coordinator. What it and the shards of other nodes say passes through msgpack.
class ShardedIndex {
 public:
  /// `properties` are those of the mapping.
  ShardedIndex(std::string_view properties, std::uint32_t shard_count);

  /// Adds the document to a random shard, and now and then ends a segment there.
  void add(const Json& source, Random& random);
  void add(const Json& source, std::uint32_t shard) { shards_[shard].add(source.dump()); }

  /// The value of the response's `aggregations`. Shards report in a new order each time.
  Json aggregate(const Json& aggs, const Json& query = Json::parse(R"({"match_all": {}})"));

  /// Of the last search.
  Json profile;
  Settings settings;
  /// The shards are dealt out to so many nodes, of which the first is the coordinator's if `coordinator_has_shards`.
  std::uint32_t node_count = 2;
  bool coordinator_has_shards = true;

 private:
  std::deque<TestIndex> shards_;
  /// Those of the last search, which keep the shared ordinals alive.
  std::vector<SnapshotPtr> snapshots_;
  Random arrival_{1};
};

/// {"x": {type: body, "aggs": children}}
Json one_aggregation(std::string_view type, Json body, Json children = Json::object());

}  // namespace troupe::test
