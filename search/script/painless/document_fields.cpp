#include "search/script/painless/document_fields.hpp"

#include <absl/strings/escaping.h>

#include "base/error.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/stored_fields.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/time/temporal_object.hpp"

namespace troupe::painless {
namespace {

constexpr std::string_view field_supertypes = "AbstractList AbstractCollection List Collection Iterable";
constexpr ObjectClass strings_values_class{"org.opensearch.index.fielddata.ScriptDocValues.Strings", field_supertypes};
constexpr ObjectClass longs_values_class{"org.opensearch.index.fielddata.ScriptDocValues.Longs", field_supertypes};
constexpr ObjectClass unsigned_longs_values_class{"org.opensearch.index.fielddata.ScriptDocValues.UnsignedLongs",
                                                  field_supertypes};
constexpr ObjectClass doubles_values_class{"org.opensearch.index.fielddata.ScriptDocValues.Doubles", field_supertypes};
constexpr ObjectClass booleans_values_class{"org.opensearch.index.fielddata.ScriptDocValues.Booleans",
                                            field_supertypes};
constexpr ObjectClass dates_values_class{"org.opensearch.index.fielddata.ScriptDocValues.Dates", field_supertypes};
constexpr ObjectClass geo_points_values_class{"org.opensearch.index.fielddata.ScriptDocValues.GeoPoints",
                                              field_supertypes};
constexpr ObjectClass bytes_refs_values_class{"org.opensearch.index.fielddata.ScriptDocValues.BytesRefs",
                                              field_supertypes};
constexpr ObjectClass ip_values_class{"org.opensearch.index.mapper.IpFieldMapper.IpFieldType.IpScriptDocValues",
                                      field_supertypes};

}  // namespace

std::vector<const ObjectClass*> field_values_classes() {
  return {&strings_values_class,    &longs_values_class,      &unsigned_longs_values_class,
          &doubles_values_class,    &booleans_values_class,   &dates_values_class,
          &geo_points_values_class, &bytes_refs_values_class, &ip_values_class};
}

FieldValues::FieldValues(DocumentFields& document, std::string name, const FieldType& type)
    : document_(document), name_(std::move(name)), type_(type), constant_(name_ == "_index") {
  if (type.family() == FieldFamily::ip) format_ = type.format({}, {});
}

void FieldValues::begin_segment(const SegmentView& segment) {
  stored_ = segment.segment->field(type_.name());
  column_ = stored_ == nullptr ? nullptr : &stored_->column();
  terms_.reset();
}

const ObjectClass& FieldValues::java_class() const {
  switch (type_.family()) {
    case FieldFamily::number:
      if (type_.encoding() == NumberEncoding::unsigned_integer) return unsigned_longs_values_class;
      return type_.encoding() == NumberEncoding::integer ? longs_values_class : doubles_values_class;
    case FieldFamily::boolean:
      return booleans_values_class;
    case FieldFamily::date:
      return dates_values_class;
    case FieldFamily::geo_point:
      return geo_points_values_class;
    case FieldFamily::binary:
      return bytes_refs_values_class;
    case FieldFamily::ip:
      return ip_values_class;
    default:
      return strings_values_class;
  }
}

Column::Slice FieldValues::slice() const {
  return column_ == nullptr ? Column::Slice{} : column_->slice(document_.doc);
}

Value FieldValues::at(std::int64_t index) const {
  if (constant_) return checked_index(index, 1), Value::of_text(document_.shard.index().name);
  const Column::Slice values = slice();
  if (values.empty()) {
    fail(misuse,
         "A document doesn't have a value for a field! Use doc[<field>].size()==0 to check if a document is missing a "
         "field!");
  }
  return decode(column_->value(values.begin + checked_index(index, values.size())));
}

Value FieldValues::decode(std::int64_t stored) const {
  Heap& heap = document_.heap;
  switch (type_.family()) {
    case FieldFamily::number:
      if (type_.encoding() == NumberEncoding::integer) return Value::of_long(stored);
      if (type_.encoding() == NumberEncoding::unsigned_integer)
        return big_integer_value(heap, sortable_unsigned(stored));
      return Value::of_double(decode_number(type_.encoding(), stored));
    case FieldFamily::boolean:
      return Value::of_bool(stored != 0);
    case FieldFamily::date:
      return make_object<TemporalObject>(
          heap, TemporalKind::zoned, type_.traits().nanos ? Instant::from_nanos(stored) : Instant::from_millis(stored));
    case FieldFamily::geo_point:
      return heap.make<GeoPoint>(Type::geo_point, decode_geo_point(stored));
    default:
      if (terms_) {
        terms_->seek(static_cast<Ordinal>(stored));
      } else {
        terms_ = stored_->terms().at(stored);
      }
      if (type_.family() == FieldFamily::binary) return make_object<BytesRef>(heap, heap.copy(terms_->term()).text());
      return format_ ? heap.copy(format_->format_term(terms_->term()).as_string()) : heap.copy(terms_->term());
  }
}

bool BytesRef::equals(const Object& other, Meter& meter) const {
  meter.spend(bytes.size() / 64);
  return &other.java_class() == &object_class && bytes == static_cast<const BytesRef&>(other).bytes;
}

std::string BytesRef::to_text(Meter& meter) const {
  meter.spend(bytes.size());
  std::string text = "[";
  for (const unsigned char byte : bytes) text += fmt::format("{}{:x}", text.size() == 1 ? "" : " ", unsigned{byte});
  return text + "]";
}

Json BytesRef::to_json(Meter& /*meter*/) const { return absl::Base64Escape({bytes.data(), bytes.size()}); }

void DocumentFields::begin_segment(const SegmentView& view) {
  segment = &view;
  terms_.clear();
  for (FieldValues& field : fields_) field.begin_segment(view);
}

FieldValues& DocumentFields::field(std::string_view name) {
  for (FieldValues& field : fields_) {
    if (field.name() == name) return field;
  }
  const FieldType* type = field_type(name);
  if (type == nullptr) throw illegal_argument("No field found for [{}] in mapping", name);
  type->require_column();
  if (type->family() == FieldFamily::range || type->family() == FieldFamily::completion) {
    throw illegal_argument("Field [{}] of type [{}] cannot be read by a script", name, type->type_name());
  }
  FieldValues& field = fields_.emplace_back(*this, std::string(name), *type);
  field.begin_segment(*segment);
  return field;
}

const FieldType* DocumentFields::field_type(std::string_view name) const {
  static const FieldTypePtr index_name = make_field_type("_index", "keyword");
  return name == "_index" ? index_name.get() : shard.mapping().field(name);
}

Json DocumentFields::source() const {
  const Bitset* roots = segment->segment->roots();
  if (roots != nullptr && !roots->test(doc)) return Json::object();
  return Json::parse(shard.mapping().source().visible(segment->segment->source(doc)));
}

Json DocumentFields::stored_fields() const {
  const Hit hit{.doc = segment->doc_base + doc};
  SourceCache sources;
  FetchedDoc fetched(shard, hit, sources);
  Json fields = StoredFields{{"*"}}.read(shard.mapping(), fetched.kept_source(), fetched.level());
  fields["_id"] = Json::array({segment->segment->id(fetched.root())});
  if (const std::string routing = segment->segment->routing(fetched.root()); !routing.empty()) {
    fields["_routing"] = Json::array({routing});
  }
  return fields;
}

bool DocumentFields::indexes_terms(std::string_view name) const {
  const FieldType* type = shard.mapping().field(name);
  return type != nullptr && type->name() == name && type->traits().indexed && name != meta_field::id &&
         (type->family() == FieldFamily::text || type->family() == FieldFamily::keyword);
}

std::uint32_t DocumentFields::term_frequency(std::string_view field, std::string_view term) {
  auto open =
      std::ranges::find_if(terms_, [&](const OpenTerm& held) { return held.term == term && held.field == field; });
  if (open == terms_.end()) {
    constexpr std::size_t most_open = 32;
    if (terms_.size() == most_open) terms_.pop_back();
    terms_.push_front({std::string(field), std::string(term)});
    open = terms_.begin();
    const SegmentField* stored = indexes_terms(field) ? segment->segment->field(field) : nullptr;
    const auto info = stored == nullptr ? std::nullopt : stored->terms().find(term);
    if (info) open->postings = stored->postings(*info);
  }
  return open->postings && open->postings->find(doc) ? open->postings->freq() : 0;
}

}  // namespace troupe::painless
