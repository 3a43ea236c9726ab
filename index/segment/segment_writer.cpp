#include "index/segment/segment_writer.hpp"

#include <utility>

namespace troupe {

void SegmentWriter::FileSink::hash_up_to(std::uint64_t end) {
  while (open_.offset + open_.size < end) {
    const std::uint64_t at = open_.offset + open_.size;
    const std::size_t size = std::min(end - at, Section::piece_bytes);
    open_.checksum = hash_bytes({buffer_.data() + (at - spilled_), size}, open_.checksum);
    open_.size += size;
  }
}

void SegmentWriter::FileSink::drain() {
  hash_up_to(offset() - (offset() - open_.offset) % Section::piece_bytes);
  // Linux keeps what is written in whole huge pages as such, and searches then miss far less in the address cache.
  constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
  const std::size_t ready = (open_.offset + open_.size - spilled_) / huge_page_bytes * huge_page_bytes;
  if (ready == 0 || !file_) return;
  if (spare_ != nullptr) spare_->require(ready, "a merge");
  file_->append({buffer_.data(), ready});
  buffer_.erase(0, ready);
  spilled_ += ready;
}

Section SegmentWriter::FileSink::end_section() {
  hash_up_to(align());
  return std::exchange(open_, {.offset = offset()});
}

void SegmentWriter::FileSink::write_out() {
  if (spare_ != nullptr && buffer_.size() >= spill_bytes) spare_->require(buffer_.size(), "a merge");
  file_->append(buffer_);
}

SegmentWriter::SegmentWriter(FileSystem* files, std::string path, const IndexSort& sort, DiskSpace* spare)
    : files_(files), path_(std::move(path)), sink_(files != nullptr ? files->create(path_) : nullptr, spare) {
  layout_.sort = sort;
  layout_.field_codecs.postings = postings_codec_names.back();
  segment_format.append_header(sink_.buffer());
}

std::shared_ptr<const Segment> SegmentWriter::finish() {
  sink_.append_aligned(id_filter_);
  layout_.id_filter = sink_.end_section();
  const std::string layout = std::string(ByteSink::padding, '\0') + pack_layout(layout_);
  sink_.buffer().append(layout);
  append_fixed(sink_.buffer(), SegmentTrailer{layout.size(), hash_bytes(layout)});
  if (files_ == nullptr) return Segment::hold(std::move(sink_.buffer()), path_);
  sink_.write_out();
  return Segment::open(*files_, path_, Segment::Origin::just_written);
}

FieldWriter::FieldWriter(SegmentWriter& segment, std::string_view name, FieldEncoder::Kind kind, PostingsDetail detail,
                         const Bitset& present, std::span<const std::uint8_t> norms)
    : FieldWriter(segment.sink_, segment.layout_.by_name[std::string(name)], kind, detail, present, norms) {
  segment_ = &segment;
  is_id_ = name == meta_field::id;
}

FieldWriter::FieldWriter(ByteSink& sink, FieldLayout& layout, FieldEncoder::Kind kind, PostingsDetail detail,
                         const Bitset& present, std::span<const std::uint8_t> norms)
    : sink_(sink),
      layout_(layout),
      postings_(sink, detail, norms.empty() ? nullptr : norms.data(), present.size()),
      terms_(sink) {
  layout_.kind = kind;
  layout_.detail = detail;
  layout_.present = present.count();
  layout_.presence = sink.append_aligned(Presence::encode(present));
  if (!norms.empty()) layout_.norms = sink.append_aligned(norms);
}

std::optional<Ordinal> FieldWriter::end_term(std::string_view term) {
  const TermInfo info = postings_.end_term();
  if (info.doc_freq == 0) return std::nullopt;
  layout_.statistics.sum_doc_freq += info.doc_freq;
  layout_.statistics.sum_total_freq += info.total_freq;
  if (is_id_) bloom::add(segment_->id_filter_, hash_bytes(term));
  terms_.add(term, info);
  return terms_.size() - 1;
}

void FieldWriter::finish() {
  if (column_) layout_.column = column_->finish();
  layout_.terms = terms_.finish();
  layout_.statistics.doc_count = postings_.docs_with_terms();
  if (segment_ != nullptr) layout_.section = segment_->sink_.end_section();
}

}  // namespace troupe
