#include "actors/services/search/search_weight.hpp"

#include <algorithm>

#include "search/phases/search_request.hpp"

namespace troupe {
namespace {

constexpr float most_light_slices = 16;
constexpr std::uint32_t most_light_hits = 100;
constexpr float remembered_searches = 32;

}  // namespace

void SearchWeight::note(std::uint64_t slices) {
  // One search alone tips the average, and is soon forgotten.
  const float counted = std::min(static_cast<float>(slices), most_light_slices * remembered_searches);
  const float average = slices_.load(std::memory_order_relaxed);
  slices_.store(average + (counted - average) / remembered_searches, std::memory_order_relaxed);
}

bool SearchWeight::is_light(const SearchRequest& request) const {
  return request.depth() <= most_light_hits && slices_.load(std::memory_order_relaxed) < most_light_slices;
}

}  // namespace troupe
