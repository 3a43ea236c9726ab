#include "index/mapping/value_format.hpp"

#include <absl/strings/escaping.h>
#include <unicode/unum.h>
#include <unicode/ustring.h>

#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "base/time/date_math.hpp"
#include "base/utf8.hpp"
#include "index/mapping/values/ip_address.hpp"

namespace troupe {
namespace {

/// As Java's cast: NaN is 0, and what is too large stops at the ends.
std::int64_t saturated_long(double value) {
  if (std::isnan(value)) return 0;
  return value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : static_cast<std::int64_t>(value);
}

class UnsignedValueFormat : public ValueFormat {
 public:
  using ValueFormat::ValueFormat;
  Json format_long(std::int64_t value) const override { return static_cast<std::uint64_t>(value); }
  std::int64_t parse_long(const Json& value, bool /*round_up*/, std::int64_t /*now*/) const override {
    return static_cast<std::int64_t>(value.as_unsigned());
  }
};

class BooleanValueFormat : public ValueFormat {
 public:
  using ValueFormat::ValueFormat;
  Json format_long(std::int64_t value) const override { return value != 0; }
  Json format_double(double value) const override { return value != 0; }
  double parse_double(const Json& value, bool /*round_up*/, std::int64_t /*now*/) const override {
    const std::string text = value.as_string();
    if (text == "true" || text == "1") return 1;
    if (text == "false" || text == "0") return 0;
    throw illegal_argument("Cannot parse boolean [{}], expected either [true] or [false]", text);
  }
};

class IpValueFormat : public ValueFormat {
 public:
  using ValueFormat::ValueFormat;
  Json format_term(std::string_view term) const override { return ip_text(term); }
  std::string parse_term(const Json& value) const override { return parse_ip(value.as_string()); }
};

class BinaryValueFormat : public ValueFormat {
 public:
  using ValueFormat::ValueFormat;
  /// Without padding, as in OpenSearch.
  Json format_term(std::string_view term) const override {
    std::string text = absl::Base64Escape({term.data(), term.size()});
    while (text.ends_with('=')) text.pop_back();
    return text;
  }
  std::string parse_term(const Json& value) const override {
    std::string bytes;
    if (!absl::Base64Unescape(value.as_string(), &bytes))
      throw illegal_argument("[{}] is not Base64", value.as_string());
    return bytes;
  }
};

class DateValueFormat : public ValueFormat {
 public:
  explicit DateValueFormat(const ValueFormatSpec& spec)
      : ValueFormat(spec),
        format_(spec.pattern.empty() || (spec.pattern == DateFormat::default_pattern && spec.locale.empty())
                    ? DateFormat()
                    : DateFormat(spec.pattern, spec.locale)),
        zone_(spec.time_zone.empty() ? TimeZone() : TimeZone::parse(spec.time_zone)) {}

  Json format_long(std::int64_t value) const override {
    return format_.format(spec().nanos ? Instant::from_nanos(value) : Instant::from_millis(value), zone_);
  }
  Json format_double(double value) const override { return format_long(saturated_long(value)); }
  std::int64_t parse_long(const Json& value, bool round_up, std::int64_t now) const override {
    const Instant instant = parse_date_math(value.as_string(), format_, zone_, round_up, now);
    return spec().nanos ? instant.to_nanos() : instant.to_millis();
  }
  double parse_double(const Json& value, bool round_up, std::int64_t now) const override {
    return static_cast<double>(parse_long(value, round_up, now));
  }

 private:
  DateFormat format_;
  TimeZone zone_;
};

/// ICU's patterns are those of Java's `DecimalFormat`.
class DecimalValueFormat : public ValueFormat {
 public:
  explicit DecimalValueFormat(const ValueFormatSpec& spec) : ValueFormat(spec) {
    UErrorCode status = U_ZERO_ERROR;
    const std::u16string pattern = utf8::to_utf16(spec.pattern);
    if (pattern.size() <= max_pattern_units) {
      format_.reset(unum_open(UNUM_PATTERN_DECIMAL, pattern.data(), pattern.size(), "en", nullptr, &status));
    }
    if (!format_ || U_FAILURE(status) != 0) throw illegal_argument("Malformed pattern \"{}\"", spec.pattern);
  }

  Json format_long(std::int64_t value) const override { return print(unum_formatInt64, value); }
  Json format_double(double value) const override {
    // ICU would show the sign bit that some operations give a NaN.
    return std::isnan(value) ? Json("NaN") : Json(print(unum_formatDouble, value));
  }

  double parse_double(const Json& value, bool /*round_up*/, std::int64_t /*now*/) const override {
    if (value.is_number()) return value.as_double();
    UErrorCode status = U_ZERO_ERROR;
    const std::u16string text = utf8::to_utf16(value.as_string());
    const double number = unum_parseDouble(format_.get(), text.data(), text.size(), nullptr, &status);
    if (U_SUCCESS(status) != 0) return number;
    throw illegal_argument("Cannot parse the value [{}] using the pattern [{}]", value.as_string(), spec().pattern);
  }

 private:
  static constexpr std::size_t max_pattern_units = 256;

  template <class Print, class Number>
  std::string print(Print print_number, Number value) const {
    std::array<UChar, 1024> units;
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t count = print_number(format_.get(), value, units.data(), units.size(), nullptr, &status);
    std::string text(count * 3, '\0');
    std::int32_t size = 0;
    u_strToUTF8(text.data(), text.size(), &size, units.data(), count, &status);
    text.resize(size);
    return text;
  }

  std::unique_ptr<UNumberFormat, decltype(&unum_close)> format_{nullptr, unum_close};
};

}  // namespace

Json ValueFormat::format_long(std::int64_t value) const { return value; }
Json ValueFormat::format_double(double value) const { return value; }
Json ValueFormat::format_term(std::string_view term) const { return term; }
std::string ValueFormat::parse_term(const Json& value) const { return value.as_string(); }

std::int64_t ValueFormat::parse_long(const Json& value, bool round_up, std::int64_t now_millis) const {
  if (const auto exact = parse_number<std::int64_t>(value.as_string())) return *exact;
  const double number = parse_double(value, round_up, now_millis);
  return saturated_long(round_up ? std::ceil(number) : std::floor(number));
}

double ValueFormat::parse_double(const Json& value, bool /*round_up*/, std::int64_t /*now_millis*/) const {
  if (value.is_number()) return value.as_double();
  if (const auto number = parse_number<double>(value.as_string())) return *number;
  throw unparsable_number(value.as_string());
}

ValueFormatPtr make_value_format(const ValueFormatSpec& spec) {
  switch (spec.kind) {
    case ValueFormatSpec::Kind::decimal:
      return std::make_shared<DecimalValueFormat>(spec);
    case ValueFormatSpec::Kind::date:
      return std::make_shared<DateValueFormat>(spec);
    case ValueFormatSpec::Kind::boolean:
      return std::make_shared<BooleanValueFormat>(spec);
    case ValueFormatSpec::Kind::ip:
      return std::make_shared<IpValueFormat>(spec);
    case ValueFormatSpec::Kind::unsigned_long:
      return std::make_shared<UnsignedValueFormat>(spec);
    case ValueFormatSpec::Kind::binary:
      return std::make_shared<BinaryValueFormat>(spec);
    default:
      return std::make_shared<ValueFormat>(spec);
  }
}

}  // namespace troupe
