#pragma once

#include <cstdint>
#include <vector>

#include "actors/services/rewrites/hit_source.hpp"
#include "cli/migrate/inventory.hpp"

namespace troupe {

/// One shard of the source.
struct SourceShard {
  /// By number.
  static std::vector<SourceShard> all_of(const ServerClient& source, const MigratedIndex& index);

  std::uint32_t number = 0;
  /// The node of its primary, which is the copy that is read: others may have refreshed less.
  std::string node;
  /// The last sequence number that it has given, searchable or not.
  std::int64_t last_write = -1;
};

/// Reads the documents of one shard of the source in the order in which they were last written. It keeps nothing open
/// there, so it can go on from any sequence number, at any later time.
class ShardPages {
 public:
  /// The arguments must outlive it.
  ShardPages(const ServerClient& source, const MigratedIndex& index, const SourceShard& shard, std::int64_t after);

  /// The highest sequence number that a search finds now; -1 for none.
  std::int64_t newest() const;
  /// All up to this has been handed out.
  std::int64_t position() const { return position_; }
  /// Moves `position` towards `end`. The page may be empty.
  std::vector<ScrolledHit> next(std::int64_t end);

 private:
  std::vector<ScrolledHit> search(const Json& body) const;
  /// Learns from a page that has covered so many numbers, and returns the next span.
  std::int64_t pace_by(const std::vector<ScrolledHit>& hits, std::int64_t numbers);

  const ServerClient& source_;
  const MigratedIndex& index_;
  std::string preference_;
  std::int64_t position_;
  std::int64_t most_hits_;
  /// Follows the size of the documents.
  std::int64_t hits_wanted_;
  /// How many numbers a search covers. It follows their density, so that the source sorts little more than a page.
  std::int64_t span_;
};

}  // namespace troupe
