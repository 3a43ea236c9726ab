// double, float, half_float and scaled_float.

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/fields/number_field.hpp"

namespace troupe {
namespace {

/// The nearest value of IEEE 754's 16-bit format, which has 11 significant bits and no step below 2^-24.
float round_to_half(float value) {
  if (std::abs(value) >= 65520) return std::copysign(INFINITY, value);
  const int step = value == 0 ? 0 : std::max(std::ilogb(value) - 10, -24);
  return std::ldexp(std::nearbyint(std::ldexp(value, -step)), step);
}

class FloatField : public NumberField {
 public:
  explicit FloatField(FieldParameters& parameters)
      : NumberField(parameters, FieldFamily::number), half_(parameters.type == "half_float") {
    traits_.encoding = half_ || parameters.type == "float" ? NumberEncoding::float32 : NumberEncoding::float64;
    if (parameters.type == "scaled_float") {
      if (parameters.given("scaling_factor").is_null()) throw illegal_argument("Field [scaling_factor] is required");
      scale_ = parameters.real("scaling_factor", 0);
      if (!std::isfinite(scale_) || scale_ <= 0) {
        throw illegal_argument("[scaling_factor] must be a positive number, got [{}]", java_text(scale_));
      }
    }
    read_ignore_malformed(parameters);
    blank_is_null_ = coerce_ = read_coerce(parameters);
    read_null_value(parameters, FloatField::source_view());
  }

  std::int64_t encode(const SourceValue& value) const override {
    return to_column(stored(numeric_text(value, coerce_, is_float() ? "Float" : "Double")));
  }

  ValueBounds number_range(const RangeSpec& range) const override {
    // A term is rounded as a document's value is; so are the ends of a scaled_float's range.
    const bool rounds = scale_ != 0 || (range.include_from && range.include_to && range.from == range.to);
    const auto end = [&](const Json& value) {
      return to_column(rounds ? stored(value.as_string()) : parse_finite(value.as_string()));
    };
    return {range.from.is_null() ? to_column(-INFINITY) : end(range.from) + (range.include_from ? 0 : 1),
            range.to.is_null() ? to_column(INFINITY) : end(range.to) - (range.include_to ? 0 : 1)};
  }

 private:
  bool is_float() const { return encoding() == NumberEncoding::float32; }
  std::int64_t to_column(double value) const {
    return is_float() ? to_sortable(static_cast<float>(value)) : to_sortable(value);
  }

  SourceView source_view() const override {
    return [this](const Json& value) {
      const double number = parse_finite(value.as_string());
      if (scale_ != 0) return scaled(number) / scale_;
      return is_float() ? parse_number<double>(java_text(static_cast<float>(number))).value_or(number) : number;
    };
  }

  double parse_finite(std::string_view text) const {
    std::optional<double> value =
        is_float() ? std::optional<double>(parse_number<float>(text)) : parse_number<double>(text);
    // What is too small or too large for a float is still a number.
    if (const auto wide = value ? std::nullopt : parse_number<double>(text)) value = static_cast<float>(*wide);
    if (!value) throw unparsable_number(text);
    if (!std::isfinite(half_ && std::isfinite(*value) ? round_to_half(static_cast<float>(*value)) : *value)) {
      throw illegal_argument("[{}] supports only finite values, but got [{}]", type_name(), java_text(*value));
    }
    return *value;
  }

  double scaled(double value) const { return std::clamp(std::floor(value * scale_ + 0.5), -0x1p63, 0x1p63); }

  /// The number that the field keeps for a text.
  double stored(std::string_view text) const {
    const double value = parse_finite(text);
    // OpenSearch's columns multiply by the inverse, which can differ from dividing in the last bit.
    if (scale_ != 0) return scaled(value) * (1 / scale_);
    return half_ ? round_to_half(static_cast<float>(value)) : value;
  }

  bool half_;
  /// 0 unless this is a scaled_float.
  double scale_ = 0;
  bool coerce_ = true;
};

}  // namespace

std::unique_ptr<FieldMapper> make_float_field(FieldParameters& parameters) {
  return std::make_unique<FloatField>(parameters);
}

}  // namespace troupe
