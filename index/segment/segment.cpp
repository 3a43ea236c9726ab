#include "index/segment/segment.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <utility>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "base/msgpack.hpp"
#include "index/codec/bloom_filter.hpp"
#include "index/codec/codec_errors.hpp"
#include "index/segment/constant_field.hpp"
#include "index/segment/segment_layout.hpp"

namespace troupe {
namespace {

void check_codecs(const SegmentLayout& layout, std::string_view path) {
  using Part = std::pair<std::string_view, std::string FieldCodecs::*>;
  static const FieldCodecs known;
  const FieldCodecs& named = layout.field_codecs;
  for (const auto& [part, codec] :
       {Part("terms", &FieldCodecs::terms), Part("columns", &FieldCodecs::columns),
        Part("indexes of numbers", &FieldCodecs::number_indexes), Part("presence", &FieldCodecs::presence),
        Part("norms", &FieldCodecs::norms), Part("a filter of ids", &FieldCodecs::id_filter)}) {
    if (named.*codec != known.*codec) throw unknown_codec(path, part, named.*codec);
  }
  for (const auto& [name, field] : layout.by_name) {
    const auto kind = static_cast<std::size_t>(field.kind);
    if (kind >= known.kinds.size() || named.kinds.at(kind) != known.kinds[kind]) {
      throw corrupt_index("[{}] has the field [{}] of the kind [{}], which this Troupe cannot read", path, name,
                          named.kinds.at(kind));
    }
  }
}

PostingsCodec postings_codec(const SegmentLayout& layout, std::string_view path) {
  const auto* const known = std::ranges::find(postings_codec_names, layout.field_codecs.postings);
  if (known == postings_codec_names.end()) throw unknown_codec(path, "postings", layout.field_codecs.postings);
  return static_cast<PostingsCodec>(known - postings_codec_names.begin());
}

std::unique_ptr<StoredSources> open_sources(const char* file, const SourcesLayout& layout, const Segment& segment) {
  for (const std::string& codec : layout.codecs) {
    if (codec == CompactSources::codec) return std::make_unique<CompactSources>(file, layout.compact, segment);
    if (codec != Lz4Sources::codec) throw unknown_codec(segment.path(), "sources", codec);
  }
  return std::make_unique<Lz4Sources>(file, Lz4Sources::Layout{layout.first_docs, layout.blocks, layout.block_count},
                                      segment.path());
}

SegmentLayout read_layout(std::string_view bytes, const std::string& path) {
  if (bytes.size() < segment_format.header_size() + sizeof(SegmentTrailer) || !segment_format.recognizes(bytes, path)) {
    throw corrupt_index("[{}] is not a segment", path);
  }
  const auto trailer = load<SegmentTrailer>(bytes.end() - sizeof(SegmentTrailer));
  bytes.remove_suffix(sizeof trailer);
  const std::string_view layout = bytes.substr(bytes.size() - std::min(trailer.layout_size, bytes.size()));
  if (layout.size() < ByteSink::padding || hash_bytes(layout) != trailer.layout_checksum) {
    throw corrupt_index("checksum failed for the layout of [{}]", path);
  }
  auto parsed = unpack<SegmentLayout>(layout.substr(ByteSink::padding));
  if (parsed.id_filter.offset + parsed.id_filter.size + layout.size() != bytes.size()) {
    throw corrupt_index("[{}] does not have the length that it was written with", path);
  }
  check_codecs(parsed, path);
  return parsed;
}

std::uint64_t last_word_of(std::string_view file) { return load<std::uint64_t>(file.end() - sizeof(std::uint64_t)); }

/// The bytes of a segment that has no file yet.
class HeldFile final : public MappedFile {
 public:
  HeldFile(std::string bytes, const std::string& path) : bytes_(std::move(bytes)) {
    bytes_.shrink_to_fit();
    if ((held_by_process() += bytes_.size()) <= most_held_bytes) return;
    held_by_process() -= bytes_.size();
    throw disk_full("the disk is full: cannot write [{}], nor keep more segments in memory", path);
  }
  HeldFile(const HeldFile&) = delete;
  HeldFile& operator=(const HeldFile&) = delete;
  ~HeldFile() override { held_by_process() -= bytes_.size(); }

  std::string_view bytes() const override { return bytes_; }

 private:
  static constexpr std::size_t most_held_bytes = std::size_t{128} << 20;

  static std::atomic<std::size_t>& held_by_process() {
    static std::atomic<std::size_t> bytes = 0;
    return bytes;
  }

  std::string bytes_;
};

}  // namespace

std::string pack_layout(const SegmentLayout& layout) { return pack(layout); }

struct Segment::Parts {
  struct Guarded {
    Section section;
    mutable std::atomic<bool> checked;
  };
  struct Field {
    Field(std::string name, const char* file, const FieldLayout& layout, DocId doc_count, PostingsCodec codec,
          bool checked)
        : name(std::move(name)), guard{layout.section, checked}, field(file, layout, doc_count, codec) {}

    std::string name;
    Guarded guard;
    SegmentField field;
  };

  Parts(std::string file_path, std::unique_ptr<MappedFile> mapped, const SegmentLayout& layout, bool checked)
      : path(std::move(file_path)),
        file(std::move(mapped)),
        last_word(last_word_of(file->bytes())),
        doc_count(layout.doc_count),
        source_guard{layout.source_table, checked},
        sort(layout.sort),
        filter_guard{layout.id_filter, checked},
        id_filter(reinterpret_cast<const std::uint64_t*>(file->bytes().data() + layout.id_filter.offset),
                  layout.id_filter.size / sizeof(std::uint64_t)) {
    const PostingsCodec codec = postings_codec(layout, path);
    for (const auto& [name, field_layout] : layout.by_name) {
      const Field& added = fields.emplace_back(name, file->bytes().data(), field_layout, doc_count, codec, checked);
      by_name[added.name] = &added;
    }
  }

  ~Parts() {
    for (const ConstantField* constant = constants; constant != nullptr;)
      delete std::exchange(constant, constant->next);
  }

  const SegmentField* constant(std::string_view name) const {
    for (const ConstantField* constant = constants; constant != nullptr; constant = constant->next) {
      if (constant->name() == name) return &constant->field();
    }
    return nullptr;
  }

  /// Two threads may both do the work; neither waits for the other.
  void check(const Guarded& guard, std::string_view what) const {
    if (guard.checked.load(std::memory_order_relaxed)) return;
    const std::string_view bytes = file->bytes().substr(guard.section.offset, guard.section.size);
    std::uint64_t checksum = 0;
    // Most pages are first read here, where a failure can unwind the caller.
    guard_mapped_reads([&] {
      for (std::size_t at = 0; at < bytes.size(); at += Section::piece_bytes) {
        if (at != 0) checkpoint();
        checksum = hash_bytes(bytes.substr(at, Section::piece_bytes), checksum);
      }
    });
    if (checksum != guard.section.checksum) throw corrupt_index("checksum failed for [{}] in [{}]", what, path);
    guard.checked = true;
  }

  std::string path;
  std::unique_ptr<MappedFile> file;
  /// The checksum that ends the file.
  std::uint64_t last_word;
  DocId doc_count;
  Guarded source_guard;
  IndexSort sort;
  std::unique_ptr<StoredSources> sources;
  Guarded filter_guard;
  std::span<const std::uint64_t> id_filter;
  std::deque<Field> fields;
  HashMap<std::string_view, const Field*> by_name;
  std::optional<Bitset> roots;
  DocId root_count = 0;
  /// A list that only grows, at its front.
  std::atomic<const ConstantField*> constants = nullptr;
};

Segment::Segment(std::unique_ptr<Parts> parts)
    : parts_(std::move(parts)),
      doc_count_(parts_->doc_count),
      is_held_(dynamic_cast<const HeldFile*>(parts_->file.get()) != nullptr) {}

Segment::~Segment() = default;

std::shared_ptr<const Segment> Segment::open(FileSystem& files, const std::string& path, Origin origin) {
  return open(files.map(path), path, origin);
}

std::shared_ptr<const Segment> Segment::hold(std::string bytes, const std::string& path) {
  return open(std::make_unique<HeldFile>(std::move(bytes), path), path, Origin::just_written);
}

std::shared_ptr<const Segment> Segment::open(std::unique_ptr<MappedFile> file, const std::string& path, Origin origin) {
  std::shared_ptr<Segment> segment;
  guard_mapped_reads([&] {
    const SegmentLayout layout = read_layout(file->bytes(), path);
    segment.reset(new Segment(std::make_unique<Parts>(path, std::move(file), layout, origin == Origin::just_written)));
    segment->parts_->sources = open_sources(segment->file().bytes().data(), layout.sources, *segment);
    // Only root documents have an id.
    segment->parts_->root_count = layout.by_name.at(std::string(meta_field::id)).present;
    if (segment->root_count() == layout.doc_count) return;
    const Presence& with_id = segment->field(meta_field::id)->presence();
    Bitset& roots = segment->parts_->roots.emplace(layout.doc_count);
    for (DocId doc = 0; doc < layout.doc_count; ++doc) {
      if (with_id.test(doc)) roots.set(doc);
    }
  });
  return segment;
}

const std::string& Segment::path() const { return parts_->path; }

std::uint64_t Segment::size_bytes() const { return parts_->file->bytes().size(); }

const MappedFile& Segment::file() const { return *parts_->file; }

bool Segment::is_compact() const { return dynamic_cast<const CompactSources*>(parts_->sources.get()) != nullptr; }

void Segment::verify() const {
  guard_mapped_reads([this] {
    check_whole();
    for (const Parts::Field& field : parts_->fields) parts_->check(field.guard, field.name);
    parts_->check(parts_->filter_guard, "the filter of ids");
    sources().verify(doc_count_);
  });
}

void Segment::check_whole() const {
  parts_->file->check_readable();
  if (last_word_of(parts_->file->bytes()) != parts_->last_word)
    throw corrupt_index("[{}] has been cut short or overwritten", parts_->path);
}

const SegmentField* Segment::field(std::string_view name) const {
  if (const SegmentField* constant = parts_->constant(name)) return constant;
  return stored_field(name);
}

const SegmentField* Segment::stored_field(std::string_view name) const {
  const auto found = parts_->by_name.find(name);
  if (found == parts_->by_name.end()) return nullptr;
  parts_->check(found->second->guard, name);
  return &found->second->field;
}

void Segment::assume_constant(std::string_view name, std::string_view value) const {
  if (parts_->constant(name) != nullptr) return;
  // If another thread adds the same meanwhile, either serves.
  auto* const added = new ConstantField(name, value, doc_count_);
  while (!parts_->constants.compare_exchange_weak(added->next, added)) {
  }
}

std::vector<std::string_view> Segment::field_names(std::string_view prefix) const {
  std::vector<std::string_view> names;
  for (auto field = std::ranges::lower_bound(parts_->fields, prefix, std::less<>(), &Parts::Field::name);
       field != parts_->fields.end() && field->name.starts_with(prefix); ++field) {
    names.emplace_back(field->name);
  }
  return names;
}

const IndexSort& Segment::sort() const { return parts_->sort; }

const Bitset* Segment::roots() const { return parts_->roots ? &*parts_->roots : nullptr; }

DocId Segment::root_count() const { return parts_->root_count; }

namespace {

std::int64_t first_value(const SegmentField& field, DocId doc) {
  return field.column().value(field.column().slice(doc).begin);
}

}  // namespace

std::string Segment::id(DocId doc) const {
  const SegmentField& ids = *field(meta_field::id);
  return ids.terms().term(first_value(ids, doc));
}

std::string Segment::routing(DocId doc) const {
  const SegmentField* routings = field(meta_field::routing);
  if (routings == nullptr || !routings->presence().test(doc)) return {};
  return routings->terms().term(first_value(*routings, doc));
}

Stamp Segment::stamp(DocId doc) const {
  return {first_value(*field(meta_field::version), doc), first_value(*field(meta_field::seq_no), doc),
          first_value(*field(meta_field::primary_term), doc)};
}

std::int64_t Segment::first_seq_no(DocId doc) const {
  const SegmentField* firsts = field(meta_field::first_seq_no);
  if (firsts != nullptr && firsts->presence().test(doc)) return first_value(*firsts, doc);
  return first_value(*field(meta_field::version), doc) == 1 ? first_value(*field(meta_field::seq_no), doc) : 0;
}

std::string Segment::source(DocId doc) const { return std::string(StoredSources::Reader(sources()).source(doc)); }

const StoredSources& Segment::sources() const {
  parts_->check(parts_->source_guard, "the table of sources");
  return *parts_->sources;
}

std::optional<DocId> Segment::find(std::string_view id, std::uint64_t hash, const Bitset* live) const {
  parts_->check(parts_->filter_guard, "the filter of ids");
  if (!bloom::may_contain(parts_->id_filter, hash)) return std::nullopt;
  const SegmentField& ids = *field(meta_field::id);
  const std::optional<TermInfo> term = ids.terms().find(id);
  if (!term) return std::nullopt;
  Postings postings = ids.postings(*term);
  for (DocId doc = postings.seek(0); doc != no_more_docs; doc = postings.seek(doc + 1)) {
    if (live == nullptr || live->test(doc)) return doc;
  }
  return std::nullopt;
}

SegmentView SegmentView::of(std::shared_ptr<const Segment> segment) {
  const Bitset* const roots = segment->roots();
  SegmentView view{.live_count = segment->root_count()};
  if (roots != nullptr) view.live = {segment, roots};
  view.segment = std::move(segment);
  return view;
}

DocWindow SegmentView::live_window(DocId doc) const {
  DocWindow window(doc);
  if (live == nullptr) {
    window.fill(0, segment->doc_count());
  } else if (window.base < segment->doc_count()) {
    const auto words = live->words().subspan(window.base / 64);
    std::copy_n(words.begin(), std::min<std::size_t>(words.size(), DocWindow::word_count), window.words.begin());
  }
  return window;
}

DocId SegmentView::deleted_count() const {
  const Bitset* const roots = segment->roots();
  if (roots == nullptr) return segment->doc_count() - live_count;
  DocId deleted = 0;
  DocId first = 0;
  roots->for_each([&](DocId root) {
    if (!is_live(root)) deleted += root + 1 - first;
    first = root + 1;
  });
  return deleted;
}

}  // namespace troupe
