#include "index/shard/segment_set.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace troupe {

std::optional<LocatedWrite> SegmentSet::find(std::string_view id, std::uint64_t hash, std::uint64_t newer_than) const {
  for (auto entry = segments.rbegin(); entry != segments.rend(); ++entry) {
    if (entry->added_in <= newer_than) continue;
    const Segment& segment = *entry->view.segment;
    if (const auto doc = segment.find(id, hash, entry->view.live.get())) {
      const bool deleted = entry->kind == SegmentKind::tombstones;
      return LocatedWrite{{segment.stamp(*doc), deleted, segment.first_seq_no(*doc)}, {entry->number, *doc}};
    }
  }
  return std::nullopt;
}

std::optional<StoredDocument> SegmentSet::read(std::string_view id) const {
  std::optional<StoredDocument> document;
  guard_reads([&] {
    const auto found = find(id, hash_bytes(id));
    if (!found || found->deleted) return;
    const Segment& holder = *segment(found->address.segment)->view.segment;
    document = StoredDocument{found->stamp, holder.routing(found->address.doc), holder.source(found->address.doc)};
  });
  return document;
}

const ShardSegment* SegmentSet::segment(std::uint64_t number) const {
  for (const ShardSegment& entry : segments) {
    if (entry.number == number) return &entry;
  }
  return nullptr;
}

std::vector<SegmentView> SegmentSet::searchable() const {
  std::vector<SegmentView> views;
  for (const ShardSegment& entry : segments) {
    if (entry.kind == SegmentKind::documents) views.push_back(entry.view);
  }
  return views;
}

std::uint64_t SegmentSet::held_bytes() const {
  std::uint64_t bytes = 0;
  for (const ShardSegment& entry : segments)
    bytes += entry.view.segment->is_held() ? entry.view.segment->size_bytes() : 0;
  return bytes;
}

void SegmentSet::remove(std::vector<DocAddress> addresses) {
  auto rest = addresses.begin();
  for (ShardSegment& entry : segments) {
    const auto end =
        std::partition(rest, addresses.end(), [&](const DocAddress& at) { return at.segment == entry.number; });
    if (end == rest) continue;
    SegmentView& view = entry.view;
    auto live = std::make_shared<Bitset>(view.live ? *view.live : Bitset(view.segment->doc_count(), true));
    view.live_count -= end - rest;
    for (; rest != end; ++rest) live->reset(rest->doc);
    view.live = std::move(live);
  }
}

}  // namespace troupe
