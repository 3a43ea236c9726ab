#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "http/api/stats/figures.hpp"

namespace troupe {

/// What a started copy of a shard says of itself.
struct CopyReport {
  std::uint32_t shard = 0;
  std::string node;
  bool primary = false;
  /// The sections of `_stats`.
  Json figures;
  /// `commit`, `seq_no` and `segments` as the API shows them, and `replayed`, the writes that it recovered from its
  /// log.
  Json storage;
};

/// The reports of some indices' copies, from every node.
class CopyReports {
 public:
  /// From a job.
  CopyReports(Request& request, std::span<const IndexEntry> indices, FigureChoice choice = {});

  /// By shard, the primary first. None for a closed index.
  std::span<const CopyReport> of(const IndexEntry& index) const { return by_index_.at(index.metadata->name); }
  /// The figures of an index's copies, or with null of all, added up.
  Json sum(const IndexEntry* index, bool primaries_only) const;

  ShardSummary summary;

 private:
  FigureChoice choice_;
  std::map<std::string, std::vector<CopyReport>> by_index_;
};

}  // namespace troupe
