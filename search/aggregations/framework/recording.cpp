#include "search/aggregations/framework/recording.hpp"

#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {

void Recording::add(const Block& block) {
  const auto append = [&](auto& items, const auto* first, std::size_t count) {
    items.insert(items.end(), first, first + count);
  };
  const bool has_owners = block.owners() != nullptr;
  const bool listed = has_owners || block.size() * sizeof(DocId) < sizeof(DocWindow);
  const Entry entry{block.origin(), block.owner_limit(), block.size(),
                    listed,         has_owners,          block.origin().scores != nullptr};
  if (listed) {
    append(docs_, block.docs().data(), block.size());
  } else {
    append(windows_, &block.window(), 1);
  }
  if (has_owners) append(owners_, block.owners(), block.size());
  if (entry.has_scores) {
    for (const DocId doc : block.docs()) scores_.push_back(block.score(doc));
  }
  append(entries_, &entry, 1);
}

void Recording::replay(const std::function<void(const Block&)>& take) {
  const DocWindow* window = windows_.data();
  const DocId* docs = docs_.data();
  const BucketId* owners = owners_.data();
  const float* score = scores_.data();
  BlockArray<float> window_scores;
  for (Entry& entry : entries_) {
    entry.origin.scores = entry.has_scores ? window_scores.data() : nullptr;
    const Block block =
        entry.listed ? Block(entry.origin, {docs, entry.size}, entry.has_owners ? owners : nullptr, entry.owner_limit)
                     : Block(entry.origin, *window++, entry.owner_limit - 1);
    if (entry.listed) docs += entry.size;
    if (entry.has_owners) owners += entry.size;
    if (entry.has_scores) {
      for (const DocId doc : block.docs()) window_scores[doc % DocWindow::size] = *score++;
    }
    take(block);
    checkpoint();
  }
  release(entries_);
  release(windows_);
  release(docs_);
  release(owners_);
  release(scores_);
}

}  // namespace troupe::aggs
