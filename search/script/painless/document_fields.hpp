#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/mapping/field_type.hpp"
#include "index/segment/segment.hpp"
#include "search/script/painless/objects.hpp"

namespace troupe {
class ShardContext;
}

namespace troupe::painless {

class DocumentFields;

/// `ScriptDocValues.Strings` and its siblings.
std::vector<const ObjectClass*> field_values_classes();

/// A `Type::field`: what `doc['name']` holds for the current document.
class FieldValues final : public Sequence {
 public:
  FieldValues(DocumentFields& document, std::string name, const FieldType& type);

  void begin_segment(const SegmentView& segment);

  const ObjectClass& java_class() const override;
  Type value_type() const override { return Type::field; }
  std::size_t size() const override { return constant_ ? 1 : slice().size(); }
  std::size_t changes() const override { return 0; }
  Value at(std::int64_t index) const override;

  const std::string& name() const { return name_; }
  const FieldType& type() const { return type_; }
  /// Whether the values are the terms themselves.
  bool textual() const { return type_.family() == FieldFamily::keyword || type_.family() == FieldFamily::text; }
  /// Whether all documents of the shard have the same value, which no column holds.
  bool constant() const { return constant_; }
  /// Null if no document of the segment has the field.
  const SegmentField* stored() const { return stored_; }

 private:
  Column::Slice slice() const;
  Value decode(std::int64_t stored) const;

  DocumentFields& document_;
  std::string name_;
  const FieldType& type_;
  bool constant_;
  const SegmentField* stored_ = nullptr;
  const Column* column_ = nullptr;
  mutable std::optional<TermDictionary::Cursor> terms_;
  /// For terms that are not text.
  ValueFormatPtr format_;
};

/// A value of a `binary` field.
class BytesRef final : public Object {
 public:
  static constexpr ObjectClass object_class{"org.apache.lucene.util.BytesRef", "Comparable"};
  static constexpr std::string_view java_name = object_class.name;

  explicit BytesRef(std::string_view bytes) : bytes(bytes) {}

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  std::string to_text(Meter& meter) const override;
  Json to_json(Meter& meter) const override;

  std::string_view bytes;
};

/// What `params._fields` has for a name.
class FieldLookup final : public Object {
 public:
  static constexpr ObjectClass object_class{"org.opensearch.search.lookup.FieldLookup", ""};

  explicit FieldLookup(List& values) : values(values) {}

  const ObjectClass& java_class() const override { return object_class; }

  List& values;
};

/// `explanation`, while a score is being explained.
class ExplanationHolder final : public Object {
 public:
  static constexpr ObjectClass object_class{"org.opensearch.script.ScoreScript.ExplanationHolder", ""};

  const ObjectClass& java_class() const override { return object_class; }

  /// A string or null.
  Value description;
};

/// A `Type::document`: the one document that a script can see.
class DocumentFields {
 public:
  DocumentFields(ShardContext& shard, Heap& heap) : shard(shard), heap(heap) {}

  void begin_segment(const SegmentView& view);
  /// Throws unless the field is mapped and has a column. The result lives as long as this object.
  FieldValues& field(std::string_view name);
  /// Null if there is no such field.
  const FieldType* field_type(std::string_view name) const;
  /// What the mapping lets users see of the source. As in OpenSearch, that of a nested document is empty.
  Json source() const;
  /// {"name": [values]} for `_id`, `_routing` and the fields with `store: true`.
  Json stored_fields() const;
  /// Whether the field is one of text or keywords that can be searched. No other has term frequencies.
  bool indexes_terms(std::string_view name) const;
  /// How often the field holds exactly this term.
  std::uint32_t term_frequency(std::string_view field, std::string_view term);

  ShardContext& shard;
  Heap& heap;
  const SegmentView* segment = nullptr;
  DocId doc = 0;

 private:
  struct OpenTerm {
    std::string field;
    std::string term;
    /// None if the segment lacks the term.
    std::optional<Postings> postings;
  };

  std::deque<FieldValues> fields_;
  /// Those of the current segment that were asked for last.
  std::deque<OpenTerm> terms_;
};

}  // namespace troupe::painless
