#include "index/segment/sources/compact_sources.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/msgpack.hpp"
#include "base/pacing.hpp"
#include "index/codec/codec_errors.hpp"

namespace troupe {
namespace {

/// A block ends with the document that takes it past this, unless the next ones repeat what it holds.
constexpr std::size_t compact_block_bytes = 640;
constexpr std::size_t repetitive_block_bytes = 16 << 10;
constexpr std::size_t training_bytes = 4 << 20;
/// A dictionary is stored as it is, and pays for itself up to about this share of the least that it may serve.
constexpr std::size_t training_bytes_for_each_of_dictionary = 16;
/// After this much, a new dictionary follows what the documents have become.
constexpr std::size_t compact_run_bytes = 128 << 20;

std::uint32_t block_checksum(std::string_view rest) { return static_cast<std::uint32_t>(hash_bytes(rest)); }

/// Whether `entry` is mostly a repetition of what `block` holds, to judge by a few places. No dictionary knows the
/// stack trace that a burst of log lines shares.
bool repeats(std::string_view entry, std::string_view block) {
  constexpr std::size_t probes = 8;
  constexpr std::size_t probe_bytes = 32;
  if (entry.size() < probes * probe_bytes) return false;
  std::size_t missed = 0;
  for (std::size_t probe = 0; probe < probes && missed <= probes / 4; ++probe)
    missed += memmem(block.data(), block.size(), &entry[entry.size() / probes * probe], probe_bytes) == nullptr ? 1 : 0;
  return missed <= probes / 4;
}

bool joins_block(std::string_view entry, std::string_view block) {
  return block.size() < compact_block_bytes ||
         (block.size() + entry.size() <= repetitive_block_bytes && repeats(entry, block));
}

}  // namespace

struct CompactSources::OpenRun {
  ZstdDecoder decoder;
  std::vector<Hole> holes;
  /// Beside `holes`. Each is found, and so checked, only once a document needs it.
  mutable std::vector<std::atomic<const SegmentField*>> fields;
};

CompactSources::CompactSources(const char* file, const Layout& layout, const Segment& segment)
    : file_(file),
      table_(file + layout.table),
      segment_(segment),
      first_docs_(table_, layout.first_docs),
      offsets_(table_, layout.offsets),
      runs_(layout.runs),
      open_runs_(runs_.size()) {}

CompactSources::~CompactSources() = default;

const CompactSources::OpenRun& CompactSources::run_of(DocId doc) const {
  const std::size_t number = std::ranges::upper_bound(runs_, doc, {}, &Layout::Run::first_doc) - runs_.begin() - 1;
  return open_runs_[number].get([&] {
    const Layout::Run& run = runs_[number];
    const std::string_view dictionary(table_ + run.dictionary, run.dictionary_size);
    auto holes = unpack<std::vector<Hole>>({dictionary.end(), run.holes_size});
    std::vector<std::atomic<const SegmentField*>> fields(holes.size());
    return OpenRun{ZstdDecoder(dictionary), std::move(holes), std::move(fields)};
  });
}

StoredSources::DocRange CompactSources::decode(DocId doc, Reader& reader) const {
  const std::uint32_t block = first_docs_.lower_bound(std::int64_t{doc} + 1) - 1;
  const char* const end = file_ + offsets_[block + 1];
  ByteReader in(file_ + offsets_[block]);
  const auto checksum = in.fixed<std::uint32_t>();
  if (block_checksum({in.position(), end}) != checksum) throw damaged_source(segment_.path(), doc);
  const std::size_t size = in.varint();
  if (!run_of(doc).decoder.decode({in.position(), end}, {room_in(reader, size), size}))
    throw damaged_source(segment_.path(), doc);
  return {static_cast<DocId>(first_docs_[block]), static_cast<DocId>(first_docs_[block + 1])};
}

std::string_view CompactSources::restore(DocId doc, std::string_view entry, std::string& scratch) const {
  std::size_t mark = entry.find(Hole::mark);
  if (mark == std::string_view::npos) return entry;
  const OpenRun& run = run_of(doc);
  // All values are read before any is written, so that their loads overlap.
  struct Filling {
    std::string_view text_before;
    /// Null for the mark itself.
    const Hole* hole;
    const SegmentField* field;
    std::int64_t value;
  };
  absl::InlinedVector<Filling, 32> fillings;
  for (; mark != std::string_view::npos; mark = entry.starts_with(Hole::mark) ? 0 : entry.find(Hole::mark)) {
    ByteReader in(&entry[mark + 1]);
    const std::uint64_t code = in.varint();
    Filling& filling = fillings.emplace_back(Filling{entry.substr(0, code == 0 ? mark + 1 : mark)});
    entry.remove_prefix(in.position() - entry.data());
    if (code == 0) continue;
    filling.hole = &run.holes[code - 1];
    filling.field = run.fields[code - 1].load(std::memory_order_acquire);
    if (filling.field == nullptr) run.fields[code - 1] = filling.field = segment_.stored_field(filling.hole->field);
  }
  for (Filling& filling : fillings) {
    if (filling.hole != nullptr) filling.value = filling.field->column().slice(doc).begin;
  }
  for (Filling& filling : fillings) {
    if (filling.hole != nullptr) filling.value = filling.field->column().value(filling.value);
  }
  scratch.clear();
  make_room(scratch, entry.size() + 32 * fillings.size() + 256);
  for (const auto& [text_before, hole, field, value] : fillings) {
    if (!text_before.empty()) append_paced(scratch, text_before);
    if (hole != nullptr) hole->spelling.append(*field, value, scratch.append(hole->lead));
  }
  append_paced(scratch, entry);
  return scratch;
}

void CompactSourcesWriter::add(std::string_view source, const Segment& segment, DocId doc) {
  run_.puncher.punch(segment, doc, source, entry_);
  if (!joins_block(entry_, std::string_view(pending_).substr(open_start_))) {
    end_block();
    if (run_.encoder || pending_.size() >= training_bytes) compress_pending();
  }
  append_sized(pending_, entry_);
  ++open_docs_;
  if (run_.bytes >= compact_run_bytes) end_run();
}

void CompactSourcesWriter::end_block() {
  pending_sizes_.push_back(pending_.size() - std::exchange(open_start_, pending_.size()));
  pending_counts_.push_back(std::exchange(open_docs_, 0));
}

void CompactSourcesWriter::compress_pending() {
  if (!run_.encoder) {
    const std::size_t most = std::min(pending_.size(), training_bytes) / training_bytes_for_each_of_dictionary;
    run_.dictionary = train_zstd_dictionary(pending_, pending_sizes_, most);
    run_.encoder.emplace(run_.dictionary);
  }
  std::string& out = out_.buffer();
  std::size_t start = 0;
  for (std::size_t block = 0; block < pending_sizes_.size(); start += pending_sizes_[block++]) {
    add_block(pending_counts_[block]);
    run_.doc_count += pending_counts_[block];
    append_fixed(out, std::uint32_t{0});
    const std::size_t rest = out.size();
    append_varint(out, pending_sizes_[block]);
    run_.encoder->append(std::string_view(pending_).substr(start, pending_sizes_[block]), out);
    const std::uint32_t checksum = block_checksum(std::string_view(out).substr(rest));
    std::memcpy(&out[rest - sizeof checksum], &checksum, sizeof checksum);
    out_.spill();
  }
  run_.bytes += pending_.size();
  pending_.clear();
  pending_sizes_.clear();
  pending_counts_.clear();
  open_start_ = 0;
}

void CompactSourcesWriter::add_block(DocId doc_count) {
  first_docs_.add(std::exchange(doc_count_, doc_count_ + doc_count));
  offsets_.add(static_cast<std::int64_t>(out_.offset()));
}

void CompactSourcesWriter::add_run(DocId first_doc, std::string_view dictionary, std::string_view holes) {
  runs_.push_back({first_doc, table_.offset(), static_cast<std::uint32_t>(dictionary.size()),
                   static_cast<std::uint32_t>(holes.size())});
  table_.buffer().append(dictionary).append(holes);
}

void CompactSourcesWriter::end_run() {
  if (open_docs_ != 0) end_block();
  if (!pending_sizes_.empty()) compress_pending();
  if (run_.doc_count == 0) return;
  add_run(doc_count_ - run_.doc_count, run_.dictionary, pack(run_.puncher.holes()));
  run_ = {};
}

void CompactSourcesWriter::copy(const CompactSources& sources) {
  end_run();
  for (const CompactSources::Layout::Run& run : sources.runs_) {
    const std::string_view dictionary(sources.table_ + run.dictionary, run.dictionary_size);
    add_run(doc_count_ + run.first_doc, dictionary, {dictionary.end(), run.holes_size});
  }
  for (std::uint32_t block = 0; block + 1 < sources.offsets_.size(); ++block) {
    add_block(sources.first_docs_[block + 1] - sources.first_docs_[block]);
    out_.buffer().append(sources.file_ + sources.offsets_[block], sources.file_ + sources.offsets_[block + 1]);
    out_.spill();
  }
}

void CompactSourcesWriter::flush() {
  end_run();
  add_block(0);
}

CompactSources::Layout CompactSourcesWriter::write_table() {
  const PackedValues::Layout first_docs = first_docs_.finish();
  const PackedValues::Layout offsets = offsets_.finish();
  return {out_.append_aligned(table_.buffer()), first_docs, offsets, runs_};
}

}  // namespace troupe
