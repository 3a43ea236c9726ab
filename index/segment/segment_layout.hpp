#pragma once

// A segment's file: see docs/segment-format.md. Offsets count from the start of the file.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "index/codec/column_writer.hpp"
#include "index/codec/file_format.hpp"
#include "index/codec/lz4_sources.hpp"
#include "index/segment/index_sort.hpp"
#include "index/segment/segment_field.hpp"
#include "index/segment/sources/compact_sources.hpp"

namespace troupe {

/// Version 2 names its codecs. A new codec needs no new version, because a reader refuses a name that it does not know.
constexpr FileFormat segment_format{"TSEG", 2};

/// Bytes that are checked together.
struct Section {
  /// The checksum is chained over pieces of this size, each hashed with the hash so far as its seed.
  static constexpr std::size_t piece_bytes = std::size_t{256} << 10;

  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
  TROUPE_FIELDS(offset, size, checksum)
};

struct FieldLayout {
  Section section;
  /// Its place in `FieldCodecs::kinds`.
  FieldEncoder::Kind kind = FieldEncoder::Kind::number;
  PostingsDetail detail = PostingsDetail::docs;
  std::uint64_t presence = 0;
  DocId present = 0;
  /// Zero if there are none.
  std::uint64_t norms = 0;
  FieldStatistics statistics;
  TermDictionary::Layout terms;
  ColumnLayout column;
  TROUPE_FIELDS(section, kind, detail, presence, present, norms, statistics, terms, column)
};

/// How the structures of a segment's fields are encoded. A merge encodes them all anew, so a segment has one codec for
/// each. These are those of format version 1, which names none. All but that of postings are still written.
struct FieldCodecs {
  std::string terms = "prefix16";
  std::string postings = "packed128";
  std::string columns = "packed512";
  std::string number_indexes = "places18";
  std::string presence = "ranked_bits";
  std::string norms = "length_byte";
  std::string id_filter = "bloom12";
  /// A later release may add to these. Only a segment that has such a field is then refused.
  std::vector<std::string> kinds{"number", "keyword", "text"};
  TROUPE_FIELDS(terms, postings, columns, number_indexes, presence, norms, id_filter, kinds)
};

struct SourcesLayout {
  // These are those of `Lz4Sources::Layout`.
  std::uint64_t first_docs = 0;
  std::uint64_t blocks = 0;
  std::uint32_t block_count = 0;
  /// One name. Format version 1 has none.
  std::vector<std::string> codecs{std::string(Lz4Sources::codec)};
  CompactSources::Layout compact;
  TROUPE_FIELDS(first_docs, blocks, block_count, codecs, compact)
};

struct SegmentLayout {
  void set_sources(const Lz4Sources::Layout& lz4) { sources = {lz4.first_docs, lz4.blocks, lz4.block_count}; }
  void set_sources(const CompactSources::Layout& compact) {
    sources = {.codecs = {std::string(CompactSources::codec)}, .compact = compact};
  }

  DocId doc_count = 0;
  Section source_table;
  SourcesLayout sources;
  Section id_filter;
  std::map<std::string, FieldLayout> by_name;
  FieldCodecs field_codecs;
  IndexSort sort;
  TROUPE_FIELDS(doc_count, source_table, sources, id_filter, by_name, field_codecs, sort)
};

/// The last bytes of the file, after the layout.
struct SegmentTrailer {
  std::uint64_t layout_size;
  std::uint64_t layout_checksum;
};

std::string pack_layout(const SegmentLayout& layout);

}  // namespace troupe
