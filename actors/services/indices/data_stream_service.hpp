#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/services/indices/index_service.hpp"
#include "actors/services/stats/shard_summary.hpp"

namespace troupe {

class StatsService;

struct DataStream {
  /// `name` is that of a stream of `state`.
  static DataStream of(const ClusterState& state, const std::string& name);

  std::string name;
  std::string timestamp_field;
  /// The last takes the writes.
  std::vector<IndexEntry> indices;
  std::uint64_t generation = 0;
};

struct DataStreamStats {
  struct Stream {
    std::string name;
    std::size_t backing_indices = 0;
    /// Of all copies.
    std::uint64_t bytes = 0;
    /// In milliseconds; 0 without documents.
    std::int64_t maximum_timestamp = 0;
  };

  ShardSummary summary;
  std::vector<Stream> streams;
};

/// Creates, measures and deletes data streams. For jobs.
class DataStreamService {
 public:
  DataStreamService(Cluster& cluster, SearchService& searches, const StatsService& stats, const IndexService& indices)
      : cluster_(cluster), searches_(searches), stats_(stats), indices_(indices) {}

  /// With a new, empty backing index.
  void create(const std::string& name);
  /// Of plain indices that have the names and the timestamp of backing indices. There is at least one.
  void assemble(const std::string& name, std::span<const std::string> indices);
  /// With their indices. A name that is missing is no error.
  void remove(std::string_view expression);

  DataStreamStats stats(std::string_view expression) const;

 private:
  std::int64_t maximum_timestamp(const DataStream& stream) const;

  Cluster& cluster_;
  SearchService& searches_;
  const StatsService& stats_;
  const IndexService& indices_;
};

}  // namespace troupe
