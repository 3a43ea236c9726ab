#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/services/search/search_plan.hpp"
#include "actors/shards/readers/search_counters.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// The final answers to recent searches, the least recently used going first. An answer is kept whole, because a
/// shard's first round of exact terms is nothing without the table behind it. Thread-safe.
class RequestCache {
 public:
  struct Key {
    /// By place.
    void set_versions(std::span<const ShardVersion> versions);

    /// All that the answer depends on but the shards' contents. A request has one entry, which a newer answer replaces.
    std::string request;
    std::string shard_versions;
    std::vector<std::string> index_uuids;
    /// Those of the shards that are on this node.
    std::vector<std::shared_ptr<SearchCounters>> counters;
  };

  explicit RequestCache(std::size_t capacity) : capacity_(capacity) {}

  /// Without versions.
  static Key key_of(const SearchPlan& plan);
  /// Whether there is an answer to the request, of whichever versions.
  bool knows(const Key& key) const;
  /// Counts a hit. A miss is counted by `keep`, when the answer turns out to be one that may be cached.
  std::optional<SearchResult> find(const Key& key);
  void keep(Key key, const SearchResult& result);
  void clear(std::string_view index_uuid);
  std::size_t size_bytes() const;

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const SearchResult> result;
    std::size_t bytes;
  };
  using Entries = std::list<Entry>;

  /// Adds the entry's bytes to its shards' figures, or with a `sign` of -1 takes them away.
  void account(const Entry& entry, std::int64_t sign) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Entries::iterator erase(Entries::iterator entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::size_t capacity_;
  mutable Mutex mutex_;
  /// The most recently used first.
  Entries entries_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string_view, Entries::iterator> by_request_ ABSL_GUARDED_BY(mutex_);
  std::size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace troupe
