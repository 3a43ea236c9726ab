#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/hash_tables.hpp"
#include "index/shard/segment_set.hpp"
#include "index/shard/shard_folder.hpp"
#include "index/shard/write_batch.hpp"

namespace troupe {

class SegmentBuilder;

/// What a buffer became.
struct SealedWrites {
  /// At most one of each kind.
  std::vector<ShardSegment> segments;
  /// By slot; those of superseded writes mean nothing.
  std::vector<DocAddress> addresses;
};

/// The writes that are in no segment yet, in their order, and the latest of each id: the live version map. It refers
/// to the batches and copies nothing. Once nothing is added, any thread may read it.
class WriteBuffer {
 public:
  /// A write's place in the buffer.
  using Slot = std::uint32_t;

  /// Comes before the batch's writes are added.
  void hold(std::shared_ptr<const WriteBatch> batch);
  /// Adds a write of the batch that was held last. It supersedes the buffer's earlier write of that id.
  void add(std::uint32_t write, const Stamp& stamp, std::int64_t first_seq_no);

  std::optional<Slot> find(std::string_view id, std::uint64_t hash) const;
  LastWrite at(Slot slot) const;
  /// None for a delete.
  std::optional<StoredDocument> stored(Slot slot) const;

  std::size_t memory_bytes() const;
  /// Its segments take about this much at most.
  std::size_t content_bytes() const { return content_bytes_; }
  /// The segment numbers that `seal` needs.
  std::uint64_t segment_count() const { return (has_documents_ ? 1 : 0) + (has_deletes_ ? 1 : 0); }
  /// Writes the segments, numbered from `first_number`. It is work for a background thread. A failure leaves no file.
  /// Those that a full disk does not take are held in memory.
  SealedWrites seal(const ShardFolder& folder, std::uint64_t first_number, const IndexSort& sort) const;

 private:
  struct Entry {
    bool goes_to(SegmentKind kind) const {
      return !superseded && batch->is_delete(write) == (kind == SegmentKind::tombstones);
    }

    const WriteBatch* batch;
    std::uint32_t write;
    bool superseded;
    Stamp stamp;
    std::int64_t first_seq_no;
  };

  struct HashedId {
    bool operator==(const HashedId&) const = default;

    std::uint64_t hash;
    std::string_view id;
  };

  struct OwnHash {
    std::size_t operator()(const HashedId& key) const { return key.hash; }
  };

  void seal_kind(SegmentKind kind, const ShardFolder& folder, std::uint64_t number, const IndexSort& sort,
                 SealedWrites& out) const;
  /// Of the writes that go to that kind of segment.
  std::vector<Slot> slots_in_order(SegmentKind kind, const IndexSort& sort) const;
  void build(SegmentKind kind, std::span<const Slot> slots, SegmentBuilder builder, std::uint64_t number,
             SealedWrites& out) const;

  std::vector<std::shared_ptr<const WriteBatch>> batches_;
  std::size_t batch_bytes_ = 0;
  std::size_t content_bytes_ = 0;
  std::vector<Entry> entries_;
  HashMap<HashedId, Slot, OwnHash> latest_;
  bool has_documents_ = false;
  bool has_deletes_ = false;
};

}  // namespace troupe
