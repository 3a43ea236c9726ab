#include "index/segment/segment_field.hpp"

#include <numeric>

#include "base/fiber.hpp"
#include "index/segment/segment_layout.hpp"

namespace troupe {

struct SegmentField::Uninverted {
  ByteSink bytes;
  Column column;
};

SegmentField::SegmentField(const char* section, const FieldLayout& layout, DocId doc_count, PostingsCodec codec)
    : postings_{section, doc_count, layout.detail, codec},
      size_bytes_(layout.section.size),
      kind_(layout.kind),
      statistics_(layout.statistics),
      presence_(section + layout.presence, doc_count, layout.present),
      terms_(section, layout.terms),
      norms_(layout.norms == 0 ? nullptr : reinterpret_cast<const std::uint8_t*>(section + layout.norms)),
      column_(layout.column.open(section, presence_)) {}

SegmentField::~SegmentField() = default;

std::span<const std::uint64_t> SegmentField::term_hashes() const {
  return term_hashes_.get([this] {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(terms_.size());
    Pacer pacer;
    for (auto cursor = terms_.at(0); cursor.valid(); cursor.next(), pacer.tick())
      hashes.push_back(hash_bytes(cursor.term()));
    return hashes;
  });
}

std::size_t SegmentField::fielddata_bytes() const {
  const auto* const built = uninverted_.made();
  return built == nullptr ? 0 : (*built)->bytes.offset();
}

const Column& SegmentField::uninverted() const {
  return uninverted_.get([this] { return uninvert(); })->column;
}

std::unique_ptr<SegmentField::Uninverted> SegmentField::uninvert() const {
  Pacer pacer;
  const auto for_each_posting = [&](auto&& visit) {
    for (auto cursor = terms_.at(0); cursor.valid(); cursor.next()) {
      Postings docs = postings(cursor.info());
      for (std::uint32_t block = 0; block < docs.block_count(); ++block) {
        for (const DocId doc : docs.docs(block)) visit(doc, cursor.ordinal());
        pacer.tick(8);
      }
    }
  };
  // A counting sort by document; each start becomes its document's end as the ordinals go in.
  const DocId doc_count = presence_.doc_count();
  std::vector<std::uint32_t> ends(doc_count);
  for_each_posting([&](DocId doc, Ordinal /*ordinal*/) { ++ends[doc]; });
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  std::vector<Ordinal> ordinals(statistics_.sum_doc_freq);
  for_each_posting([&](DocId doc, Ordinal ordinal) { ordinals[ends[doc]++] = ordinal; });

  auto built = std::make_unique<Uninverted>();
  Bitset present(doc_count);
  ColumnWriter writer(built->bytes, statistics_.sum_doc_freq > statistics_.doc_count);
  for (std::uint32_t doc = 0, at = 0; doc < doc_count; ++doc, pacer.tick()) {
    if (at == ends[doc]) continue;
    present.set(doc);
    writer.begin_doc();
    while (at < ends[doc]) writer.add(ordinals[at++]);
  }
  const ColumnLayout layout = writer.finish();
  const std::uint64_t presence = built->bytes.append_aligned(Presence::encode(present));
  const char* const start = built->bytes.buffer().append(ByteSink::padding, '\0').data();
  built->column = layout.open(start, Presence(start + presence, doc_count, present.count()));
  return built;
}

}  // namespace troupe
