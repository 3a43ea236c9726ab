#include "search/aggregations/values/value_spec.hpp"

#include <cmath>

#include "index/mapping/mapping.hpp"

namespace troupe::aggs {
namespace {

/// None for a field that no aggregation reads.
std::optional<ValueType> type_of(const FieldType& field) {
  switch (field.family()) {
    case FieldFamily::number:
      return number_values;
    case FieldFamily::date:
      return date_values;
    case FieldFamily::boolean:
      return boolean_values;
    case FieldFamily::ip:
      return ip_values;
    case FieldFamily::geo_point:
      return geo_values;
    case FieldFamily::range:
      return range_values;
    case FieldFamily::flat_object:
    case FieldFamily::completion:
      return std::nullopt;
    default:
      return string_values;
  }
}

FieldTypePtr parse_value_type(const std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> types[] = {
      {"string", "keyword"}, {"double", "double"}, {"float", "double"},    {"number", "double"},
      {"numeric", "double"}, {"long", "long"},     {"integer", "long"},    {"short", "long"},
      {"byte", "long"},      {"date", "date"},     {"boolean", "boolean"}, {"unsigned_long", "unsigned_long"},
      {"ip", "ip"}};
  for (const auto& [spelling, type] : types) {
    if (name == spelling) return make_field_type("_value", type);
  }
  throw illegal_argument("Unknown value type [{}]", name);
}

ValueFormatPtr default_format(ValueType type, const ValueSpec& spec) {
  using Kind = ValueFormatSpec::Kind;
  if (type == date_values)
    return make_value_format({Kind::date, spec.format.value_or(""), spec.time_zone.value_or("")});
  if (type == number_values && spec.format) return make_value_format({Kind::decimal, *spec.format});
  return make_value_format({type == ip_values ? Kind::ip : Kind::raw});
}

ValueStyle::Kind kind_of(const FieldType& field) {
  switch (field.encoding()) {
    case NumberEncoding::integer:
      return ValueStyle::Kind::integer;
    case NumberEncoding::unsigned_integer:
      return ValueStyle::Kind::unsigned_integer;
    default:
      return ValueStyle::Kind::real;
  }
}

}  // namespace

ValueSpec ValueSpec::parse(Definition& definition, JsonFields& fields, unsigned accepted, ValueType assumed) {
  ValueSpec spec{.field = fields.take_string("field").value_or(""),
                 .format = fields.take_string("format"),
                 .accepted = accepted,
                 .assumed = assumed};
  if (const Json* script = fields.take("script")) {
    if (assumed == geo_values) throw content_error("[{}] unknown field [script]", fields.owner());
    spec.script = Script::parse(*script, definition.context, ScriptUse::aggregation);
    definition.needs.scores |= spec.script->needs_scores();
  }
  if (const Json* missing = fields.take("missing")) spec.missing = *missing;
  if (const auto name = fields.take_string("value_type")) spec.value_type = parse_value_type(*name);
  if (spec.field.empty() && !spec.script) {
    throw illegal_argument("Required one of fields [field, script], but none were specified. ");
  }
  if (accepted == term_values && !spec.field.empty()) {
    definition.needs.key_fields.insert(spec.field);
    spec.real_keys = definition.needs.real_fields.contains(spec.field);
  }
  return spec;
}

BoundValues::BoundValues(ShardScope& scope, const Aggregation& aggregation, const ValueSpec& spec)
    : scope(scope), type(spec.assumed), missing(spec.missing) {
  const Mapping& mapping = scope.shard.mapping();
  const auto unsupported = [&](std::string_view type_name) {
    return illegal_argument("Field [{}] of type [{}] is not supported for aggregation [{}]", spec.field, type_name,
                            aggregation.type);
  };
  if (spec.field == "_index") {
    // It has no column: every document lacks a value, and counts as the name of the index.
    if ((spec.accepted & string_values) == 0 || spec.script) throw unsupported("_index");
    missing = scope.shard.index().name;
    type = string_values;
  } else if (!spec.field.empty()) {
    field = mapping.field(spec.field);
    if (field == nullptr && mapping.keyed_field(spec.field) != nullptr) throw unsupported("flat_object");
  }
  if (spec.script && (field != nullptr || spec.field.empty())) script = &*spec.script;

  const FieldType* model = field != nullptr ? field : spec.value_type.get();
  if (model != nullptr) {
    const std::optional<ValueType> found = type_of(*model);
    if (found && !spec.from_source) model->require_column();
    if (!found || (*found & spec.accepted) == 0) throw unsupported(model->type_name());
    type = *found;
    if (script != nullptr && (type & term_values) == 0) throw unsupported(model->type_name());
  }
  if (field != nullptr && spec.value_type != nullptr) {
    const ValueType wanted = type_of(*spec.value_type).value_or(type);
    if ((wanted & numeric_values) != 0 && !numeric())
      throw illegal_argument("Expected numeric type on field [{}], but got [{}]", spec.field, field->type_name());
    if (wanted == string_values && (spec.accepted & string_values) == 0) throw unsupported("string");
    const bool textual = (wanted & (string_values | ip_values)) != 0;
    spells_numbers = textual && type == number_values && (spec.accepted & string_values) != 0;
    if (textual && !spells_numbers && (type & (string_values | ip_values)) == 0)
      throw illegal_argument("[value_type] cannot read field [{}] of type [{}] as text for aggregation [{}]",
                             spec.field, field->type_name(), aggregation.type);
    if (spells_numbers) {
      type = string_values;
      model = nullptr;
    }
  }
  format = model != nullptr ? model->format(spec.format, spec.time_zone) : default_format(type, spec);
  if (missing.is_string() && type == date_values && missing.string().starts_with("now")) {
    scope.shard.volatile_answer = true;
  }

  if (field == nullptr && script == nullptr && missing.is_null()) {
    kind = ValueStyle::Kind::unmapped;
  } else if (!numeric()) {
    kind = type == geo_values || type == range_values ? ValueStyle::Kind::real : ValueStyle::Kind::term;
  } else if (script != nullptr) {
    kind = spec.value_type != nullptr ? kind_of(*spec.value_type) : ValueStyle::Kind::real;
  } else {
    kind = model != nullptr ? kind_of(*model) : ValueStyle::Kind::real;
    if (type == number_values && !missing.is_null() && std::fmod(missing.as_double(), 1) != 0) {
      kind = ValueStyle::Kind::real;
    }
  }
  if (spec.real_keys && field != nullptr && script == nullptr && numeric()) kind = ValueStyle::Kind::real;
  scope.styles[aggregation.id].push_back({kind, format->spec()});
}

std::optional<std::string> take_time_zone(JsonFields& fields) {
  const Json* zone = fields.take("time_zone");
  if (zone == nullptr) return std::nullopt;
  return zone->is_number() ? fmt::format("{:+03}:00", zone->as_int()) : zone->as_string();
}

double parse_number_in(const ValueFormat& format, const Json& value, std::int64_t now_millis) {
  return value.is_number() ? value.as_double() : format.parse_double(value, false, now_millis);
}

}  // namespace troupe::aggs
