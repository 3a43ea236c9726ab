#include "search/script/painless/document_fields.hpp"

#include "base/error.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/fetch/stored_fields.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe::painless {

FieldValues::FieldValues(DocumentFields& document, std::string name, const FieldType& type)
    : document_(document), name_(std::move(name)), type_(type) {
  if (type.family() == FieldFamily::ip || type.family() == FieldFamily::binary) format_ = type.format({}, {});
}

void FieldValues::begin_segment(const SegmentView& segment) {
  stored_ = segment.segment->field(type_.name());
  column_ = stored_ == nullptr ? nullptr : &stored_->column();
  terms_.reset();
}

Column::Slice FieldValues::slice() const {
  return column_ == nullptr ? Column::Slice{} : column_->slice(document_.doc);
}

Value FieldValues::at(std::int64_t index) {
  const Column::Slice values = slice();
  if (values.empty()) {
    fail("illegal_state_exception",
         "A document doesn't have a value for a field! Use doc[<field>].size()==0 to check if a document is missing a "
         "field!");
  }
  if (index < 0 || index >= values.size()) {
    fail("index_out_of_bounds_exception", fmt::format("Index {} out of bounds for length {}", index, values.size()));
  }
  return decode(column_->value(values.begin + index));
}

List& FieldValues::all() {
  auto& list = make_list(document_.heap).as<List>();
  const Column::Slice values = slice();
  list.items.reserve(values.size());
  for (std::uint32_t i = values.begin; i < values.end; ++i) list.items.push_back(decode(column_->value(i)));
  list.frozen = true;
  return list;
}

Value FieldValues::decode(std::int64_t stored) {
  Heap& heap = document_.heap;
  switch (type_.family()) {
    case FieldFamily::number:
      if (type_.encoding() == NumberEncoding::integer) return Value::of_long(stored);
      if (type_.encoding() == NumberEncoding::unsigned_integer && sortable_unsigned(stored) <= INT64_MAX) {
        return Value::of_long(static_cast<std::int64_t>(sortable_unsigned(stored)));
      }
      return Value::of_double(decode_number(type_.encoding(), stored));
    case FieldFamily::boolean:
      return Value::of_bool(stored != 0);
    case FieldFamily::date:
      return heap.make<Moment>(Type::date,
                               type_.traits().nanos ? Instant::from_nanos(stored) : Instant::from_millis(stored));
    case FieldFamily::geo_point:
      return heap.make<GeoPoint>(Type::geo_point, decode_geo_point(stored));
    default:
      if (terms_) {
        terms_->seek(static_cast<Ordinal>(stored));
      } else {
        terms_ = stored_->terms().at(stored);
      }
      return format_ ? heap.copy(format_->format_term(terms_->term()).as_string()) : heap.copy(terms_->term());
  }
}

void DocumentFields::begin_segment(const SegmentView& view) {
  segment = &view;
  for (FieldValues& field : fields_) field.begin_segment(view);
}

FieldValues& DocumentFields::field(std::string_view name) {
  for (FieldValues& field : fields_) {
    if (field.name() == name) return field;
  }
  const FieldType* type = shard.mapping().field(name);
  if (type == nullptr) throw illegal_argument("No field found for [{}] in mapping", name);
  type->require_column();
  if (type->family() == FieldFamily::range || type->family() == FieldFamily::completion) {
    throw illegal_argument("Field [{}] of type [{}] cannot be read by a script", name, type->type_name());
  }
  FieldValues& field = fields_.emplace_back(*this, std::string(name), *type);
  field.begin_segment(*segment);
  return field;
}

Json DocumentFields::source() const {
  return Json::parse(shard.mapping().source().visible(segment->segment->source(doc)));
}

Json DocumentFields::stored_fields() const {
  Json fields = StoredFields{{"*"}}.read(shard.mapping(), segment->segment->source(doc));
  if (fields.is_null()) return Json::object();
  for (auto& [name, values] : fields.members()) {
    values = Json::object({{"value", values.items().front()}, {"values", values}});
  }
  return fields;
}

}  // namespace troupe::painless
