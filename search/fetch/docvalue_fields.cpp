#include "search/fetch/docvalue_fields.hpp"

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/sub_phase.hpp"

namespace troupe {
namespace {

/// A field whose values are read from its column.
class ColumnField {
 public:
  ColumnField(std::string name, const FieldType& type, FieldTypePtr owner, const std::optional<std::string>& format)
      : name_(std::move(name)), type_(&type), owner_(std::move(owner)) {
    if (type.family() == FieldFamily::flat_object) {
      throw illegal_argument("Field [{}] of type [flat_object] does not support doc_value in root field", name_);
    }
    if (type.family() == FieldFamily::range || type.family() == FieldFamily::completion) {
      throw illegal_argument("Field [{}] of type [{}] does not support [docvalue_fields]", name_, type.type_name());
    }
    type.require_column();
    if (type.family() != FieldFamily::geo_point || format) format_ = type.column_format(format, std::nullopt);
  }

  void add_to(FetchedDoc& doc) const {
    Json::Array values = type_->name() == meta_field::id ? Json::Array{doc.segment().id(doc.root())} : read(doc);
    // A field may be asked for several times, in different formats.
    if (values.empty()) return;
    Json& shown = doc.fields[name_];
    for (Json& value : paced(values)) shown.push_back(std::move(value));
  }

 private:
  Json::Array read(const FetchedDoc& doc) const {
    Json::Array values;
    const SegmentField* field = doc.segment().field(type_->name());
    if (field == nullptr) return values;
    const Column& column = field->column();
    const Column::Slice slice = column.slice(type_->name() == meta_field::seq_no ? doc.root() : doc.doc());
    const std::string& prefix = type_->traits().term_prefix;
    Pacer pacer;
    values.reserve(slice.end - slice.begin);
    for (std::uint32_t i = slice.begin; i < slice.end; ++i, pacer.tick(4)) {
      if (field->kind() == FieldEncoder::Kind::number) {
        values.push_back(show_number(column.value(i)));
      } else if (const std::string term = field->terms().term(column.value(i)); term.starts_with(prefix)) {
        values.push_back(format_->format_term(std::string_view(term).substr(prefix.size())));
      }
    }
    return values;
  }

  Json show_number(std::int64_t value) const {
    if (type_->family() == FieldFamily::geo_point) return geo_point_text(decode_geo_point(value));
    switch (type_->encoding()) {
      case NumberEncoding::integer:
        return format_->format_long(value);
      case NumberEncoding::unsigned_integer:
        return format_->format_long(static_cast<std::int64_t>(sortable_unsigned(value)));
      default:
        return format_->format_double(decode_number(type_->encoding(), value));
    }
  }

  std::string name_;
  const FieldType* type_;
  /// Keeps alive the type of a flat object's key, which the mapping does not hold.
  FieldTypePtr owner_;
  ValueFormatPtr format_;
};

}  // namespace

std::string geo_point_text(GeoPoint point) { return java_text(point.lat) + ", " + java_text(point.lon); }

SubPhase docvalue_fields_phase(const FetchContext& context) {
  if (context.spec.docvalue_fields.empty()) return {};
  const Mapping& mapping = context.shard.mapping();
  std::vector<ColumnField> fields;
  const std::string* index = nullptr;
  for (const FieldPattern& pattern : context.spec.docvalue_fields) {
    for (const std::string& name : pattern.names(mapping)) {
      if (name == "_index") {
        index = &context.shard.index().name;
      } else if (const FieldType* type = mapping.field(name)) {
        fields.emplace_back(name, *type, nullptr, pattern.format);
      } else if (const FieldTypePtr keyed = mapping.keyed_field(name)) {
        fields.emplace_back(name, *keyed, keyed, pattern.format);
      }
    }
  }
  return [fields = std::move(fields), index](FetchedDoc& doc, JsonWriter& /*out*/) {
    if (index != nullptr) doc.fields["_index"] = Json::Array{*index};
    for (const ColumnField& field : paced(fields, 8)) field.add_to(doc);
  };
}

}  // namespace troupe
