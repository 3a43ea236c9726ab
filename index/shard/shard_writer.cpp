#include "index/shard/shard_writer.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "index/shard/write_buffer.hpp"

namespace troupe {
namespace {

/// Adds the new addresses of the documents that were live when a merge began, and are no longer.
void add_late_deletions(const SegmentView& before, const SegmentView& now, std::uint64_t merged,
                        const std::vector<DocId>& new_docs, std::vector<DocAddress>& out) {
  if (before.live == now.live) return;
  const auto words = now.live->words();
  for (std::size_t w = 0; w < words.size(); ++w) {
    const std::uint64_t was_live = before.live ? before.live->words()[w] : ~0ULL;
    for_each_bit(was_live & ~words[w], w * 64, [&](std::size_t doc) {
      if (doc < new_docs.size()) out.push_back({merged, new_docs[doc]});
    });
  }
}

}  // namespace

ShardWriter::ShardWriter(const Commit& commit)
    : segments_(commit.segments),
      next_segment_(commit.next_segment),
      primary_term_(commit.primary_term),
      history_(commit.history),
      active_(std::make_shared<WriteBuffer>()) {}

ShardWriter::~ShardWriter() = default;

std::vector<WriteOutcome> ShardWriter::apply(const std::shared_ptr<const WriteBatch>& batch,
                                             std::span<const Stamp> stamps) {
  std::vector<WriteOutcome> outcomes(batch->size());
  std::vector<std::optional<LocatedWrite>> in_segments(batch->size());
  segments_->guard_reads([&] {
    for (std::uint32_t write = 0; write < batch->size(); ++write) in_segments[write] = find_in_segments(*batch, write);
  });
  bool held = false;
  for (std::uint32_t write = 0; write < batch->size(); ++write) {
    const std::string_view id = batch->id(write);
    const std::uint64_t hash = batch->id_hash(write);
    auto& [stamp, last] = outcomes[write];
    std::optional<WriteBuffer::Slot> frozen_slot;
    std::optional<LocatedWrite> located;
    if (const auto slot = active_->find(id, hash)) {
      last = active_->at(*slot);
    } else if (frozen_ && (frozen_slot = frozen_->find(id, hash))) {
      last = frozen_->at(*frozen_slot);
    } else if ((located = in_segments[write])) {
      last = *located;
    }

    if (!stamps.empty()) {
      stamp = stamps[write];
    } else if (const auto version = batch->condition(write).next_version(last ? &*last : nullptr)) {
      stamp = Stamp{*version, max_seq_no() + 1, primary_term_};
    }
    if (!stamp) continue;
    if (!std::exchange(held, true)) active_->hold(batch);
    active_->add(write, *stamp, last && !last->deleted ? last->first_seq_no : stamp->seq_no);
    if (frozen_slot) replaced_slots_.push_back(*frozen_slot);
    if (located) replaced_.push_back(located->address);
    history_.add(*stamp);
  }
  return outcomes;
}

std::optional<LocatedWrite> ShardWriter::find_in_segments(const WriteBatch& batch, std::uint32_t write) const {
  if (const LocatedWrite* seen = batch.located(write)) {
    const ShardSegment* holder = segments_->segment(seen->address.segment);
    if (holder != nullptr && holder->view.is_live(seen->address.doc)) return *seen;
  }
  if (batch.located_in() == segments_->version) return std::nullopt;
  // Whatever has replaced or moved the write since is in a segment that was just written, and so is still in memory.
  return segments_->find(batch.id(write), batch.id_hash(write), batch.located_in());
}

std::optional<std::optional<StoredDocument>> ShardWriter::buffered(std::string_view id) const {
  const std::uint64_t hash = hash_bytes(id);
  for (const WriteBuffer* buffer : {static_cast<const WriteBuffer*>(active_.get()), frozen_.get()}) {
    if (buffer == nullptr) continue;
    if (const auto slot = buffer->find(id, hash)) return std::make_optional(buffer->stored(*slot));
  }
  return std::nullopt;
}

std::function<ShardWriter::Install()> ShardWriter::begin_seal(const ShardFolder& folder, const IndexSort& sort) {
  if (!frozen_) {
    frozen_ = std::exchange(active_, std::make_shared<WriteBuffer>());
    replaced_by_frozen_ = std::exchange(replaced_, {});
    frozen_seq_no_ = max_seq_no();
  }
  const std::uint64_t first_number = std::exchange(next_segment_, next_segment_ + frozen_->segment_count());
  return [this, folder, sort, first_number, buffer = frozen_]() -> Install {
    return [this, sealed = buffer->seal(folder, first_number, sort)](TimePoint now) { install_sealed(sealed, now); };
  };
}

void ShardWriter::install_sealed(const SealedWrites& sealed, TimePoint now) {
  const auto next = next_set();
  next->max_seq_no = frozen_seq_no_;
  next->remove(std::exchange(replaced_by_frozen_, {}));
  for (ShardSegment segment : sealed.segments) {
    segment.added_in = next->version;
    segment.sealed_at = now;
    next->segments.push_back(std::move(segment));
  }
  for (const std::uint32_t slot : replaced_slots_) replaced_.push_back(sealed.addresses[slot]);
  replaced_slots_.clear();
  frozen_.reset();
  segments_ = next;
}

void ShardWriter::install_merge(std::span<const ShardSegment> inputs, std::uint64_t number,
                                const MergedSegment& merged) {
  const auto next = next_set();
  ShardSegment result{number, inputs.back().kind, SegmentView::of(merged.segment), next->version,
                      inputs.back().sealed_at};
  std::vector<DocAddress> late_deletions;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::vector<DocId>& new_docs = merged.new_docs[i];
    for (std::vector<DocAddress>* pending : {&replaced_, &replaced_by_frozen_}) {
      for (DocAddress& address : *pending) {
        if (address.segment == inputs[i].number) address = {number, new_docs[address.doc]};
      }
    }
    const auto input = std::find_if(next->segments.begin(), next->segments.end(),
                                    [&](const ShardSegment& entry) { return entry.number == inputs[i].number; });
    add_late_deletions(inputs[i].view, input->view, number, new_docs, late_deletions);
    retired_.push_back(*input);
    if (i == 0) {
      *input = result;
    } else {
      next->segments.erase(input);
    }
  }
  next->remove(std::move(late_deletions));
  segments_ = next;
}

void ShardWriter::install_file(std::uint64_t number, std::shared_ptr<const Segment> file) {
  const auto next = next_set();
  const auto entry = std::ranges::find(next->segments, number, &ShardSegment::number);
  if (entry == next->segments.end()) return;
  SegmentView& view = entry->view;
  // The bitset of roots belongs to its segment, which it would keep in memory.
  if (view.live != nullptr) view.live = std::make_shared<Bitset>(*view.live);
  view.segment = std::move(file);
  segments_ = next;
}

void ShardWriter::drop(const std::function<bool(const ShardSegment&)>& unwanted) {
  if (std::none_of(segments_->segments.begin(), segments_->segments.end(), unwanted)) return;
  const auto next = next_set();
  next->segments.clear();
  for (const ShardSegment& segment : segments_->segments)
    (unwanted(segment) ? retired_ : next->segments).push_back(segment);
  segments_ = next;
}

std::shared_ptr<SegmentSet> ShardWriter::next_set() const {
  auto next = std::make_shared<SegmentSet>(*segments_);
  ++next->version;
  return next;
}

Commit ShardWriter::commit(std::uint64_t generation, std::uint64_t log_generation) const {
  Commit commit{generation, log_generation, next_segment_, primary_term_, segments_, history_};
  commit.history.truncate(segments_->max_seq_no);
  return commit;
}

std::size_t ShardWriter::buffer_bytes() const { return active_->memory_bytes(); }
std::size_t ShardWriter::frozen_bytes() const { return frozen_ ? frozen_->memory_bytes() : 0; }

std::size_t ShardWriter::unsealed_bytes() const {
  return active_->content_bytes() + (frozen_ ? frozen_->content_bytes() : 0);
}

}  // namespace troupe
