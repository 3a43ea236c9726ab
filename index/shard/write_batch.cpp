#include "index/shard/write_batch.hpp"

#include "base/bytes.hpp"
#include "base/fiber.hpp"
#include "base/pacing.hpp"
#include "index/shard/segment_set.hpp"

namespace troupe {
namespace {

void append_sized_paced(std::string& out, std::string_view bytes) {
  append_varint(out, bytes.size());
  append_paced(out, bytes);
}

}  // namespace

void WriteBatch::reserve(std::size_t writes, std::size_t bytes) {
  writes_.reserve(writes);
  bytes_.reserve(bytes);
}

void WriteBatch::add_document(const Document& document, const WriteCondition& condition) {
  add(document.id, &document, condition);
}

void WriteBatch::add_delete(std::string_view id, const WriteCondition& condition) { add(id, nullptr, condition); }

void WriteBatch::add(std::string_view id, const Document* document, const WriteCondition& condition) {
  Write write{hash_bytes(id), bytes_.size(), 0, absent, absent, document == nullptr};
  append_sized(bytes_, id);
  if (document != nullptr) {
    append_sized(bytes_, document->routing);
    append_sized_paced(bytes_, document->source);
  }
  write.record_size = bytes_.size() - write.start;
  if (document != nullptr) {
    append_sized_paced(bytes_, document->kept_source);
    append_sized_paced(bytes_, document->fields);
    append_varint(bytes_, document->nested.size());
    for (const std::string& fields : document->nested) append_sized_paced(bytes_, fields);
  }
  if (condition.kind != WriteCondition::Kind::none) {
    if (conditions_.empty() || conditions_.back() != condition) conditions_.push_back(condition);
    write.condition = conditions_.size() - 1;
  }
  writes_.push_back(write);
}

void WriteBatch::locate(const SegmentSet& segments) {
  // A buffer may hold the batch for long.
  if (bytes_.capacity() > bytes_.size() + bytes_.size() / 8) bytes_ = copy_paced(bytes_);
  writes_.shrink_to_fit();
  Pacer pacer;
  segments.guard_reads([&] {
    for (std::size_t i = 0; i < writes_.size(); ++i) {
      if (const auto found = segments.find(id(i), writes_[i].id_hash)) {
        writes_[i].located = located_.size();
        located_.push_back(*found);
      }
      pacer.tick(segments.segments.size());
    }
  });
  located_in_ = segments.version;
}

std::size_t WriteBatch::memory_bytes() const {
  return sizeof *this + bytes_.capacity() + writes_.capacity() * sizeof(Write) +
         conditions_.capacity() * sizeof(WriteCondition) + located_.capacity() * sizeof(LocatedWrite);
}

std::string_view WriteBatch::id(std::size_t write) const { return ByteReader(&bytes_[writes_[write].start]).sized(); }

WriteCondition WriteBatch::condition(std::size_t write) const {
  return writes_[write].condition == absent ? WriteCondition() : conditions_[writes_[write].condition];
}

std::string_view WriteBatch::record(std::size_t write) const {
  return {&bytes_[writes_[write].start], writes_[write].record_size};
}

void WriteBatch::copy_to(std::size_t write, Document& out) const {
  ByteReader in(&bytes_[writes_[write].start]);
  for (std::string* part : {&out.id, &out.routing, &out.source, &out.kept_source, &out.fields})
    part->assign(in.sized());
  out.nested.resize(in.varint());
  for (std::string& fields : out.nested) fields.assign(in.sized());
}

std::string_view WriteBatch::encoded_fields(std::size_t write) const {
  ByteReader in(&bytes_[writes_[write].start + writes_[write].record_size]);
  in.sized();
  return in.sized();
}

StoredDocument WriteBatch::stored(std::size_t write, const Stamp& stamp) const {
  ByteReader in(&bytes_[writes_[write].start]);
  in.sized();
  const std::string_view routing = in.sized();
  const std::string_view written = in.sized();
  const std::string_view kept = in.sized();
  return {stamp, std::string(routing), std::string(kept.empty() ? written : kept)};
}

const LocatedWrite* WriteBatch::located(std::size_t write) const {
  return writes_[write].located == absent ? nullptr : &located_[writes_[write].located];
}

}  // namespace troupe
