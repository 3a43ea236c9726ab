#include "index/shard/write_buffer.hpp"

#include <algorithm>
#include <utility>

#include "index/segment/segment_builder.hpp"

namespace troupe {

void WriteBuffer::hold(std::shared_ptr<const WriteBatch> batch) {
  batch_bytes_ += batch->memory_bytes();
  content_bytes_ += batch->content_bytes();
  batches_.push_back(std::move(batch));
}

void WriteBuffer::add(std::uint32_t write, const Stamp& stamp, std::int64_t first_seq_no) {
  const WriteBatch& batch = *batches_.back();
  const auto slot = static_cast<Slot>(entries_.size());
  const auto [latest, is_new] = latest_.try_emplace({batch.id_hash(write), batch.id(write)}, slot);
  if (!is_new) entries_[std::exchange(latest->second, slot)].superseded = true;
  entries_.push_back({&batch, write, false, stamp, first_seq_no});
  (batch.is_delete(write) ? has_deletes_ : has_documents_) = true;
}

std::optional<WriteBuffer::Slot> WriteBuffer::find(std::string_view id, std::uint64_t hash) const {
  const auto latest = latest_.find({hash, id});
  return latest == latest_.end() ? std::nullopt : std::optional(latest->second);
}

LastWrite WriteBuffer::at(Slot slot) const {
  const Entry& entry = entries_[slot];
  return {entry.stamp, entry.batch->is_delete(entry.write), entry.first_seq_no};
}

std::optional<StoredDocument> WriteBuffer::stored(Slot slot) const {
  const Entry& entry = entries_[slot];
  if (entry.batch->is_delete(entry.write)) return std::nullopt;
  return entry.batch->stored(entry.write, entry.stamp);
}

std::size_t WriteBuffer::memory_bytes() const {
  return batch_bytes_ + entries_.capacity() * sizeof(Entry) + latest_.capacity() * sizeof(*latest_.begin());
}

SealedWrites WriteBuffer::seal(const ShardFolder& folder, std::uint64_t first_number, const IndexSort& sort) const {
  SealedWrites sealed;
  sealed.addresses.resize(entries_.size());
  try {
    if (has_documents_) seal_kind(SegmentKind::documents, folder, first_number, sort, sealed);
    if (has_deletes_) seal_kind(SegmentKind::tombstones, folder, first_number + segment_count() - 1, {}, sealed);
  } catch (const std::exception&) {
    for (std::uint64_t i = 0; i < segment_count(); ++i) folder.discard_segment(first_number + i);
    throw;
  }
  return sealed;
}

void WriteBuffer::seal_kind(SegmentKind kind, const ShardFolder& folder, std::uint64_t number, const IndexSort& sort,
                            SealedWrites& out) const {
  const std::vector<Slot> slots = slots_in_order(kind, sort);
  if (slots.empty()) return;
  try {
    build(kind, slots, SegmentBuilder(folder.files(), folder.segment_path(number), sort), number, out);
  } catch (const Error& error) {
    if (!error.is(disk_full)) throw;
    folder.discard_segment(number);
    build(kind, slots, SegmentBuilder(folder.segment_path(number), sort), number, out);
  }
}

std::vector<WriteBuffer::Slot> WriteBuffer::slots_in_order(SegmentKind kind, const IndexSort& sort) const {
  std::vector<Slot> slots;
  for (Slot slot = 0; slot < entries_.size(); ++slot) {
    if (entries_[slot].goes_to(kind)) slots.push_back(slot);
  }
  if (sort.keys.empty()) return slots;
  std::vector<std::string_view> fields;
  fields.reserve(slots.size());
  for (const Slot slot : slots) fields.push_back(entries_[slot].batch->encoded_fields(entries_[slot].write));
  std::vector<Slot> sorted = sort.order_of(fields);
  for (Slot& place : sorted) place = slots[place];
  return sorted;
}

void WriteBuffer::build(SegmentKind kind, std::span<const Slot> slots, SegmentBuilder builder, std::uint64_t number,
                        SealedWrites& out) const {
  Document document;
  document.source = "{}";
  for (const Slot slot : slots) {
    const auto& [batch, write, superseded, stamp, first_seq_no] = entries_[slot];
    if (kind == SegmentKind::tombstones) {
      document.id = batch->id(write);
    } else {
      batch->copy_to(write, document);
    }
    out.addresses[slot] = {number, builder.add(document, stamp, first_seq_no)};
  }
  out.segments.push_back({.number = number, .kind = kind, .view = SegmentView::of(builder.finish())});
}

}  // namespace troupe
