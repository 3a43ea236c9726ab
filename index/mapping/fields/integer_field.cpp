// byte, short, integer, long and unsigned_long; and token_count, which is searched as an integer.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/fields/number_field.hpp"

namespace troupe {
namespace {

using Wide = __int128;

struct IntegerType {
  std::string_view name;
  std::string_view in_errors;
  std::string_view java_type;
  Wide min;
  Wide max;
};

constexpr auto integer_types = std::to_array<IntegerType>({
    {"long", "a long", "Long", INT64_MIN, INT64_MAX},
    {"integer", "an integer", "Integer", INT32_MIN, INT32_MAX},
    {"token_count", "an integer", "Integer", INT32_MIN, INT32_MAX},
    {"short", "a short", "Short", INT16_MIN, INT16_MAX},
    {"byte", "a byte", "Integer", INT8_MIN, INT8_MAX},
    {"unsigned_long", "an unsigned long", "BigInteger", 0, UINT64_MAX},
});

/// A decimal number, exactly enough for any integer of 64 bits.
struct Truncated {
  /// Rounded towards zero; far beyond 64 bits it stops growing.
  Wide whole = 0;
  /// The sign of what was cut off.
  int rest = 0;
};

Truncated truncate_decimal(std::string_view text) {
  if (const auto exact = parse_number<std::int64_t>(text)) [[likely]] {
    return {*exact};
  }
  const std::size_t exponent_at = std::min({text.find('e'), text.find('E'), text.size()});
  const auto exponent = exponent_at == text.size() ? std::optional(0) : parse_number<int>(text.substr(exponent_at + 1));
  const int sign = text.starts_with('-') ? -1 : 1;
  std::string digits(text.substr(0, exponent_at).substr(sign < 0 || text.starts_with('+') ? 1 : 0));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || digits.empty()) throw unparsable_number(text);
  const std::int64_t whole_digits = std::min(static_cast<std::int64_t>(point) + *exponent, std::ssize(digits) + 32);
  Truncated number;
  for (std::int64_t i = 0; i < std::max(whole_digits, std::ssize(digits)); pace_at(++i)) {
    const int digit = i < std::ssize(digits) ? digits[i] - '0' : 0;
    if (digit < 0 || digit > 9) throw unparsable_number(text);
    if (i < whole_digits) number.whole = std::min(number.whole * 10 + digit, Wide{1} << 80);
    if (i >= whole_digits && digit != 0) number.rest = sign;
  }
  number.whole *= sign;
  return number;
}

class IntegerField : public NumberField {
 public:
  explicit IntegerField(FieldParameters& parameters)
      : NumberField(parameters, FieldFamily::number),
        type_(*std::ranges::find(integer_types, parameters.type, &IntegerType::name)) {
    if (type_.min == 0) traits_.encoding = NumberEncoding::unsigned_integer;
    read_ignore_malformed(parameters);
    blank_is_null_ = coerce_ = read_coerce(parameters);
    read_null_value(parameters, IntegerField::source_view());
  }

  std::int64_t encode(const SourceValue& value) const final {
    const std::string_view text = numeric_text(value, coerce_, type_.java_type);
    const Truncated number = parse_in_range(text);
    if (number.rest != 0 && !coerce_) {
      throw illegal_argument("{} cannot be converted to {} without data loss", text, type_.java_type);
    }
    return to_column(number.whole);
  }

  ValueBounds number_range(const RangeSpec& range) const final {
    Wide low = type_.min;
    Wide high = type_.max;
    if (!range.from.is_null()) {
      const Truncated from = truncate_decimal(range.from.as_string());
      low = std::max(low, from.whole + (from.rest > 0 || (from.rest == 0 && !range.include_from) ? 1 : 0));
    }
    if (!range.to.is_null()) {
      const Truncated to = truncate_decimal(range.to.as_string());
      high = std::min(high, to.whole - (to.rest < 0 || (to.rest == 0 && !range.include_to) ? 1 : 0));
    }
    return low > high ? ValueBounds() : ValueBounds{to_column(low), to_column(high)};
  }

 protected:
  SourceView source_view() const override {
    return [this](const Json& value) {
      const Wide whole = parse_in_range(value.as_string()).whole;
      return whole < 0 ? Json(static_cast<std::int64_t>(whole)) : Json(static_cast<std::uint64_t>(whole));
    };
  }

 private:
  Truncated parse_in_range(std::string_view text) const {
    const Truncated number = truncate_decimal(text);
    if (number.whole < type_.min || number.whole > type_.max) {
      throw illegal_argument("Value [{}] is out of range for {}", text, type_.in_errors);
    }
    return number;
  }

  std::int64_t to_column(Wide value) const {
    return type_.min == 0 ? to_sortable(static_cast<std::uint64_t>(value)) : static_cast<std::int64_t>(value);
  }

  const IntegerType& type_;
  bool coerce_ = true;
};

class TokenCountField : public IntegerField {
 public:
  explicit TokenCountField(FieldParameters& parameters) : IntegerField(parameters) {
    if (parameters.given("analyzer").is_null())
      throw mapper_error("Analyzer must be set for field [{}] but wasn't.", name());
    analyzer_ = read_analyzer(parameters, "analyzer", "", Parameter::Change::freely);
    blank_is_null_ = false;
    count_holes_ = parameters.flag("enable_position_increments", true);
  }

  void index(const SourceValue& value, FieldOutput& out) const override {
    const bool is_null_value = value.text.data() == null_value().text.data();
    const std::int64_t count = is_null_value ? encode(value) : count_positions(value.scalar(), out.tokens);
    if (is_used()) out.encoder.add_number(name(), count);
  }

 private:
  SourceView source_view() const override {
    return [this](const Json& value) {
      TokenStream tokens;
      return Json(count_positions(value.as_string(), tokens));
    };
  }

  std::int64_t count_positions(std::string_view text, TokenStream& stream) const {
    analyzer_->analyze_into(text, stream);
    return count_holes_ ? stream.position_count : stream.occupied_positions();
  }

  AnalyzerPtr analyzer_;
  bool count_holes_ = true;
};

}  // namespace

std::unique_ptr<FieldMapper> make_integer_field(FieldParameters& parameters) {
  return std::make_unique<IntegerField>(parameters);
}
std::unique_ptr<FieldMapper> make_token_count_field(FieldParameters& parameters) {
  return std::make_unique<TokenCountField>(parameters);
}

}  // namespace troupe
