#pragma once

#include <cstdint>

#include "index/mapping/field_mapper.hpp"

namespace troupe {

/// A field that stores each value as one number of a column: numbers, dates and booleans.
class NumberField : public FieldMapper {
 public:
  /// The column value for a scalar. Throws a 400.
  virtual std::int64_t encode(const SourceValue& value) const = 0;

  void index(const SourceValue& value, FieldOutput& out) const override {
    const bool blank = value.is_string() && value.text.empty() && blank_is_null_;
    if (blank && null_value().is_null()) return;
    const std::int64_t encoded = blank ? encode(null_value()) : encode(value);
    if (is_used()) out.encoder.add_number(name(), encoded);
  }

 protected:
  NumberField(FieldParameters& parameters, FieldFamily family) : FieldMapper(parameters, family) {
    read_storage(parameters);
    read_boost(parameters);
    if (family != FieldFamily::boolean) parameters.inert_flag("skip_list");
  }

  /// The text of a number or, with `coerce`, of a string. Throws for anything else.
  static std::string_view numeric_text(const SourceValue& value, bool coerce, std::string_view java_type);
};

}  // namespace troupe
