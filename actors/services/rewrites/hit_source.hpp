#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/services/search/search_service.hpp"
#include "index/shard/stored_document.hpp"

namespace troupe {

/// A document that a scroll has found.
struct ScrolledHit {
  /// `hit` is one of a response's hits, as valid JSON without comments.
  static ScrolledHit parse(std::string_view hit);

  std::string index;
  std::string id;
  /// What the search did not ask for is empty or zero.
  StoredDocument document;
};

struct HitPage {
  std::uint64_t total = 0;
  bool timed_out = false;
  /// Of the shards that failed, as a response shows them.
  Json::Array failures;
  /// Empty after the last.
  std::vector<ScrolledHit> hits;
};

/// A scroll. For one job.
class HitSource {
 public:
  virtual ~HitSource() = default;
  /// The scroll is kept for `keep_alive` afterwards.
  virtual HitPage next(std::chrono::nanoseconds keep_alive) = 0;
  /// Frees what a destructor cannot, because it has to wait. It is not called after a failure or a cancel.
  virtual void close() {}
};

/// A scroll on this node.
std::unique_ptr<HitSource> scroll_locally(SearchService& searches, Search search);

}  // namespace troupe
