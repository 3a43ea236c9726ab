#include "index/segment/snapshot.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "index/segment/shared_ordinals.hpp"

namespace troupe {

Snapshot::Snapshot(std::vector<SegmentView> segments, std::int64_t last_seq_no, const Snapshot* previous)
    : segments_(std::move(segments)), last_seq_no_(last_seq_no) {
  // Other nodes cache answers by this id, so a process that restarts must not use its forerunner's.
  static std::atomic<std::uint64_t> last_id = std::chrono::system_clock::now().time_since_epoch().count();
  id_ = ++last_id;
  DocId doc_base = 0;
  for (SegmentView& view : segments_) {
    view.index = &view - segments_.data();
    view.doc_base = doc_base;
    doc_base += view.segment->doc_count();
  }
  if (previous == nullptr) return;
  const Lock lock(previous->cache_mutex_);
  numberings_ = previous->numberings_;
}

Snapshot::~Snapshot() {
  segments_.clear();
  for (const auto& [field, numbering] : numberings_) numbering->forget_dropped_segments();
}

TermNumbering& Snapshot::numbering(const std::string& index_uuid, std::string_view field) const {
  const Lock lock(cache_mutex_);
  if (const auto found = numberings_.find(field); found != numberings_.end()) return *found->second;
  return *numberings_.emplace(field, TermNumbering::of(index_uuid, field)).first->second;
}

const SegmentView& Snapshot::segment_of(DocId shard_doc) const {
  return *std::prev(std::ranges::upper_bound(segments_, shard_doc, {}, &SegmentView::doc_base));
}

std::size_t Snapshot::ordinal_map_bytes(std::string_view field) const {
  const Lock lock(cache_mutex_);
  const auto found = ordinal_maps_.find(field);
  const auto shared = numberings_.find(field);
  return (found == ordinal_maps_.end() ? 0 : found->second->memory_bytes()) +
         (shared == numberings_.end() ? 0 : shared->second->memory_bytes(segments_));
}

const OrdinalMap& Snapshot::ordinals(std::string_view field) const {
  {
    const Lock lock(cache_mutex_);
    if (const auto found = ordinal_maps_.find(field); found != ordinal_maps_.end()) return *found->second;
  }
  // Building yields, so no lock is held; of two searches that build at once, the first to finish is kept.
  auto built = std::make_unique<const OrdinalMap>(segments_, field);
  const Lock lock(cache_mutex_);
  return *ordinal_maps_.try_emplace(std::string(field), std::move(built)).first->second;
}

}  // namespace troupe
