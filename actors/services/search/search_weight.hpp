#pragma once

#include <atomic>
#include <cstdint>

namespace troupe {

struct SearchRequest;

/// How much work the searches that a node coordinates have lately been. To ask another node costs as much as a light
/// search does, so those are best run on few nodes. Heavy ones are what loads a cluster, and are spread. Thread-safe.
class SearchWeight {
 public:
  /// The queries of a search's shards took this many slices together.
  void note(std::uint64_t slices);
  /// Whether this search is likely to be light.
  bool is_light(const SearchRequest& request) const;

 private:
  /// A moving average, which may miss one of two searches that end at once.
  std::atomic<float> slices_ = 0;
};

}  // namespace troupe
