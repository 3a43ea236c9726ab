#include "search/sort/key_reader.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace troupe {
namespace {

/// A key whose ranks are its integers, flipped if it descends.
class PlainKey : public KeyReader {
 public:
  explicit PlainKey(const SortKey& key) : flip_(key.descending ? -1 : 0) {}

 protected:
  std::int64_t flip_;
};

class ScoreKey final : public PlainKey {
 public:
  using PlainKey::PlainKey;

  void begin_segment(const SegmentView& /*segment*/) override {}
  void read(std::span<const DocId> docs, const float* scores, std::int64_t* ranks) override {
    for (std::size_t i = 0; i < docs.size(); ++i) ranks[i] = to_sortable(scores[i]) ^ flip_;
  }
  SortValue value(std::int64_t rank) const override { return sortable_float(rank ^ flip_); }
  Place place(const SortValue& value) const override { return {to_sortable(std::get<float>(value)) ^ flip_}; }
  SortValue parse(const Json& value) const override { return value.as_float(); }
};

/// `_doc`, and `_shard_doc`, which has the shard's place in its upper half.
class DocKey final : public PlainKey {
 public:
  DocKey(const SortKey& key, std::int64_t shard_base) : PlainKey(key), shard_base_(shard_base) {}

  void begin_segment(const SegmentView& segment) override { base_ = shard_base_ + segment.doc_base; }
  void read(std::span<const DocId> docs, const float* /*scores*/, std::int64_t* ranks) override {
    for (const DocId doc : docs) *ranks++ = (base_ + doc) ^ flip_;
  }
  SortValue value(std::int64_t rank) const override { return rank ^ flip_; }
  Place place(const SortValue& value) const override { return {std::get<std::int64_t>(value) ^ flip_}; }
  ValueBounds bounds(DocId from, DocId to) const override {
    const auto [least, greatest] = std::minmax({(base_ + from) ^ flip_, (base_ + to - 1) ^ flip_});
    return {least, greatest};
  }
  SortValue parse(const Json& value) const override { return value.as_long(); }

 private:
  std::int64_t shard_base_;
  std::int64_t base_ = 0;
};

class IndexNameKey final : public KeyReader {
 public:
  IndexNameKey(const Sort& sort, std::size_t key, std::string name) : sort_(sort), key_(key), name_(std::move(name)) {}

  void begin_segment(const SegmentView& /*segment*/) override {}
  void read(std::span<const DocId> docs, const float* /*scores*/, std::int64_t* ranks) override {
    std::fill_n(ranks, docs.size(), 0);
  }
  SortValue value(std::int64_t /*rank*/) const override { return name_; }
  Place place(const SortValue& value) const override { return {0, sort_.compare(key_, name_, value)}; }
  SortValue parse(const Json& value) const override { return value.as_string(); }

 private:
  const Sort& sort_;
  std::size_t key_;
  SortValue name_;
};

FieldKey resolve_field_key(const Sort& sort, std::size_t index, ShardContext& shard) {
  const SortKey& key = sort.keys[index];
  if (const FieldType* mapped = shard.mapping().field(key.field)) return {sort, index, shard, *mapped};
  FieldTypePtr made = shard.mapping().keyed_field(key.field);
  if (made == nullptr && !key.unmapped_type) {
    throw query_shard_error("No mapping found for [{}] in order to sort on", key.field);
  }
  if (made == nullptr)
    made = make_field_type(key.field, *key.unmapped_type == "string" ? "keyword" : *key.unmapped_type);
  if (made == nullptr) throw illegal_argument("No mapper found for type [{}]", *key.unmapped_type);
  return {sort, index, shard, *made, made};
}

}  // namespace

void KeyReader::write(const SortValue& value, JsonWriter& out) const { write_sort_value(value, out); }

void write_sort_value(const SortValue& value, JsonWriter& out) {
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          out.null();
        } else {
          out.value(held);
        }
      },
      value);
}

void refuse_number_options(const SortKey& key, std::string_view type_name) {
  if (key.mode > SortMode::max) throw query_shard_error("we only support AVG, MEDIAN and SUM on number based fields");
  if (key.numeric_type)
    throw query_shard_error("[numeric_type] option cannot be set on a non-numeric field, got {}", type_name);
}

std::unique_ptr<KeyReader> open_key(const Sort& sort, std::size_t key, ShardContext& shard) {
  const SortKey& spec = sort.keys[key];
  if (spec.kind == SortKey::Kind::score) return std::make_unique<ScoreKey>(spec);
  if (spec.kind == SortKey::Kind::doc) return std::make_unique<DocKey>(spec, 0);
  if (spec.kind == SortKey::Kind::shard_doc) return std::make_unique<DocKey>(spec, std::int64_t{shard.place} << 32);
  if (spec.kind == SortKey::Kind::computed) return open_computed_key(spec, shard);
  if (spec.field == "_index") {
    refuse_number_options(spec, spec.field);
    return std::make_unique<IndexNameKey>(sort, key, shard.index().name);
  }

  FieldKey resolved = resolve_field_key(sort, key, shard);
  const FieldType& field = resolved.field;
  if (field.family() == FieldFamily::geo_point) {
    throw illegal_argument("can't sort on geo_point field without using specific sorting feature, like geo_distance");
  }
  if (field.family() == FieldFamily::range || field.family() == FieldFamily::binary ||
      field.family() == FieldFamily::completion) {
    throw illegal_argument("can't sort on field [{}] of type [{}]", spec.field, field.type_name());
  }
  field.require_column();
  return field.kind() == FieldEncoder::Kind::number ? open_number_key(std::move(resolved))
                                                    : open_keyword_key(std::move(resolved));
}

}  // namespace troupe
