#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "actors/services/stats/shard_figures.hpp"
#include "actors/services/stats/shard_summary.hpp"

namespace troupe {

/// What a started copy of a shard says of itself.
struct CopyReport {
  std::uint32_t shard = 0;
  std::string node;
  bool primary = false;
  ShardFigures figures;
  /// Of this, only what does not add up travels: the segments, the last commit and the sequence numbers.
  StorageStats storage;
  /// Where its files are.
  std::string path;
  /// Those that the chosen points in time hold.
  std::vector<SegmentStats> held_segments;
  TROUPE_FIELDS(figures, path, held_segments, storage.segments, storage.max_seq_no, storage.durable_seq_no,
                storage.commit_generation, storage.commit_id, storage.commit_docs, storage.recovered_operations)
};

/// The reports of some indices' copies, from every node.
struct CopyReports {
  /// By shard, the primary first. None for a closed index, unless its unloaded segments were chosen.
  std::span<const CopyReport> of(const IndexEntry& index) const { return by_index.at(index.metadata->name); }
  ShardFigures sum(const IndexEntry& index, bool primaries_only) const;
  ShardFigures sum_of_all(bool primaries_only) const;

  ShardSummary summary;
  std::map<std::string, std::vector<CopyReport>> by_index;
};

}  // namespace troupe
