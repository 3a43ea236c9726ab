#include "index/segment/segment_builder.hpp"

#include <array>

#include "base/error.hpp"
#include "base/hash_tables.hpp"
#include "index/segment/feature.hpp"
#include "index/segment/field_builder.hpp"

namespace troupe {

struct SegmentBuilder::State {
  using Kind = FieldEncoder::Kind;

  State(FileSystem* files, std::string path, const IndexSort& sort) : writer(files, std::move(path), sort) {}

  FieldBuilder& field(std::string_view name, Kind kind) {
    auto found = fields.find(absl::string_view(name.data(), name.size()));
    if (found == fields.end()) found = fields.emplace(name, std::make_unique<FieldBuilder>(kind)).first;
    if (found->second->kind() != kind) throw illegal_state("field [{}] is stored in two ways", name);
    return *found->second;
  }

  /// Documents mostly have their values in the same order, so the one before is asked first.
  FieldBuilder& field_at(std::size_t place, std::string_view name, Kind kind) {
    if (place >= recent.size()) return field(name, kind);
    auto& [known_name, known] = recent[place];
    if (known == nullptr || known_name != name || known->kind() != kind) {
      known = &field(name, kind);
      known_name = name;
    }
    return *known;
  }

  DocId add(std::string_view encoded, std::string_view source) {
    sources.add(source);
    std::size_t place = 0;
    for (ByteReader in(encoded.data()); in.position() != encoded.data() + encoded.size();) {
      const auto kind = in.fixed<Kind>();
      const bool scored = kind == FieldEncoder::scored_keyword;
      const bool feature = kind == encoded_feature;
      FieldBuilder& values = field_at(place++, in.sized(), scored ? Kind::keyword : feature ? Kind::text : kind);
      if (feature) values.add_feature(doc_count, in);
      if (scored) values.add_scored_keyword(doc_count, in);
      if (kind == Kind::number) values.add_number(doc_count, in.fixed<std::int64_t>());
      if (kind == Kind::keyword) values.add_keyword(doc_count, in.sized());
      if (kind == Kind::text) values.add_text(doc_count, in);
    }
    return doc_count++;
  }

  SegmentWriter writer;
  Lz4SourcesWriter sources{writer.sink()};
  HashMap<std::string, std::unique_ptr<FieldBuilder>> fields;
  std::array<std::pair<std::string, FieldBuilder*>, 32> recent{};
  FieldBuilder& ids = field(meta_field::id, Kind::keyword);
  FieldBuilder& versions = field(meta_field::version, Kind::number);
  FieldBuilder& seq_nos = field(meta_field::seq_no, Kind::number);
  FieldBuilder& primary_terms = field(meta_field::primary_term, Kind::number);
  DocId doc_count = 0;
};

SegmentBuilder::SegmentBuilder(FileSystem& files, std::string path, const IndexSort& sort)
    : state_(std::make_unique<State>(&files, std::move(path), sort)) {}

SegmentBuilder::SegmentBuilder(std::string path, const IndexSort& sort)
    : state_(std::make_unique<State>(nullptr, std::move(path), sort)) {}

SegmentBuilder::~SegmentBuilder() = default;

DocId SegmentBuilder::add(const Document& document, const Stamp& stamp, std::optional<std::int64_t> first_seq_no) {
  State& state = *state_;
  for (const std::string& nested : document.nested) state.add(nested, {});
  const DocId doc = state.add(document.fields, document.kept_source.empty() ? document.source : document.kept_source);
  state.ids.add_keyword(doc, document.id);
  if (!document.routing.empty())
    state.field(meta_field::routing, State::Kind::keyword).add_keyword(doc, document.routing);
  state.versions.add_number(doc, stamp.version);
  state.seq_nos.add_number(doc, stamp.seq_no);
  state.primary_terms.add_number(doc, stamp.primary_term);
  if (const std::int64_t first = first_seq_no.value_or(stamp.seq_no); stamp.version != 1 || first != stamp.seq_no)
    state.field(meta_field::first_seq_no, State::Kind::number).add_number(doc, first);
  return doc;
}

std::shared_ptr<const Segment> SegmentBuilder::finish() {
  State& state = *state_;
  state.writer.end_sources(state.sources, state.doc_count);
  // In the order of their names, so that the same documents make the same file; each is freed once it is written.
  std::map<std::string_view, std::unique_ptr<FieldBuilder>> sorted;
  for (auto& [name, field] : state.fields) sorted[name] = std::move(field);
  for (auto& [name, field] : sorted) std::exchange(field, nullptr)->write(state.writer, name, state.doc_count);
  return state.writer.finish();
}

}  // namespace troupe
