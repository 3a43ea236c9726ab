#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.hpp"
#include "index/metadata/index_metadata.hpp"
#include "index/segment/snapshot.hpp"
#include "search/scoring/statistics.hpp"
#include "search/scoring/weight.hpp"

namespace troupe {

class InnerHits;
class Similarity;

/// One shard at one moment.
struct ShardReader {
  IndexMetadataPtr index;
  std::uint32_t shard = 0;
  SnapshotPtr snapshot;
};

/// What one search knows of one shard, and what its query leaves there for later phases. For one actor at a time.
class ShardContext {
 public:
  struct NamedQuery {
    std::string name;
    WeightPtr weight;
    /// The nested path below which the query stands; empty at the top.
    std::string nested_path;
  };

  /// `cluster_settings` must outlive the context.
  ShardContext(ShardReader reader, const Settings& cluster_settings, std::int64_t now_millis);

  const ShardReader& reader() const { return reader_; }
  const IndexMetadata& index() const { return *reader_.index; }
  const Mapping& mapping() const { return *reader_.index->mapping; }
  /// All of the shard. It is for matching the search's query, which holds the restriction, and for scoring.
  const Snapshot& snapshot() const { return *reader_.snapshot; }
  const Settings& cluster_settings() const { return cluster_settings_; }
  /// The same on every shard of a search.
  std::int64_t now_millis() const { return now_millis_; }

  /// Lets the search see only what `filter` matches, as a filtered alias does. Null lifts that.
  void restrict_to(WeightPtr filter);
  bool restricted() const { return restriction_ != nullptr; }
  /// The snapshot, with the documents that the search may not see deleted. Whatever reads documents or terms that the
  /// query has not matched must read them here. The first call applies the restriction, in slices.
  const Snapshot& visible();

  /// The shard's own, or all shards' once `use_statistics` has given them.
  FieldStatistics field_statistics(const std::string& field);
  TermStatistics term_statistics(const std::string& field, const std::string& term);
  /// The same, for a caller that has summed the shard's own already.
  TermStatistics term_statistics(const std::string& field, const std::string& term, TermStatistics own);
  /// From now on, notes in `out` the statistics that are asked for; null ends that.
  void record_statistics(ScoringStatistics* out) { recorded_ = out; }
  /// Weights that were made before are no longer valid.
  void use_statistics(std::shared_ptr<const ScoringStatistics> all_shards);
  /// How the field is scored. It lives as long as the context.
  const Similarity& similarity(const FieldType& field);

  /// Set by whatever makes the answer depend on more than the request and the snapshot, such as `now` or a random
  /// number. Such an answer is not cached.
  bool volatile_answer = false;
  /// Whether weights that are made from now on describe a prefix, a pattern or a fuzzy word by the terms that it stands
  /// for, and not as it was typed. Off through a filtered alias, as those may be terms of hidden documents.
  bool shows_expansions = true;
  /// The path of the `nested` query or aggregation that is being weighed; empty at the top.
  std::string nested_path;
  /// Leaf clauses weighed so far, held against `indices.query.bool.max_clause_count`.
  std::uint32_t clause_count = 0;
  std::vector<NamedQuery> named_queries;
  std::vector<std::shared_ptr<const InnerHits>> inner_hits;
  WorkCounters work;
  /// The `node` that responses name.
  std::string node_id;
  /// The shard's place among those of the search.
  std::uint32_t place = 0;

 private:
  ShardReader reader_;
  const Settings& cluster_settings_;
  std::int64_t now_millis_;
  WeightPtr restriction_;
  SnapshotPtr visible_;
  ScoringStatistics* recorded_ = nullptr;
  std::shared_ptr<const ScoringStatistics> all_shards_;
  std::map<std::string, std::shared_ptr<const Similarity>> similarities_;
};

}  // namespace troupe
