#pragma once

#include <optional>
#include <string>

#include "index/mapping/field_type.hpp"
#include "search/aggregations/framework/collector.hpp"
#include "search/script/script.hpp"

namespace troupe::aggs {

/// Bits, so that an aggregation can list those that it takes.
enum ValueType : unsigned {
  number_values = 1,
  date_values = 2,
  boolean_values = 4,
  string_values = 8,
  ip_values = 16,
  geo_values = 32,
  range_values = 64,
  numeric_values = number_values | date_values | boolean_values,
  term_values = numeric_values | string_values | ip_values,
  any_values = term_values | geo_values | range_values,
};

/// Where an aggregation gets its values, as the request says it.
struct ValueSpec {
  /// Takes `field`, `script`, `missing`, `format` and `value_type`. `accepted` lists the types that the aggregation
  /// takes, and `assumed` is that of a script or an unmapped field.
  static ValueSpec parse(Definition& definition, JsonFields& fields, unsigned accepted, ValueType assumed);
  static ValueSpec parse(Definition& definition, unsigned accepted, ValueType assumed) {
    return parse(definition, definition.fields, accepted, assumed);
  }

  /// Empty for none.
  std::string field;
  std::optional<Script> script;
  Json missing;
  std::optional<std::string> format;
  std::optional<std::string> time_zone;
  /// A field that stands for the `value_type`; null if none was given.
  FieldTypePtr value_type;
  unsigned accepted = any_values;
  ValueType assumed = string_values;
  /// Whether the values are read from `_source`, so that the field needs no column.
  bool from_source = false;
  /// Whether the field is one of `AggregationOptions::real_fields`.
  bool real_keys = false;
};

/// A `ValueSpec` as one shard's mapping resolves it.
struct BoundValues {
  /// Notes the style of the values for the coordinator, as the aggregation's next source.
  BoundValues(ShardScope& scope, const Aggregation& aggregation, const ValueSpec& spec);

  bool numeric() const { return (type & numeric_values) != 0; }
  /// Null if the segment has no values of the field.
  const SegmentField* in(const SegmentView& segment) const {
    return field == nullptr ? nullptr : segment.segment->field(field->name());
  }

  ShardScope& scope;
  /// Null if there is none, or if it is unmapped.
  const FieldType* field = nullptr;
  /// Null if there is none, or if its field is unmapped.
  const Script* script = nullptr;
  ValueType type;
  ValueStyle::Kind kind = ValueStyle::Kind::unmapped;
  /// Whether the field holds numbers that `value_type` turns into strings.
  bool spells_numbers = false;
  ValueFormatPtr format;
  /// What a document without a value counts as; null for nothing.
  Json missing;
};

/// Takes `time_zone`, which is a name or a number of hours.
std::optional<std::string> take_time_zone(JsonFields& fields);

/// Reads a bound or a key of a request: a number stands for itself, and text is in `format`.
double parse_number_in(const ValueFormat& format, const Json& value, std::int64_t now_millis);

}  // namespace troupe::aggs
