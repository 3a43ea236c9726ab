// date and date_nanos.

#include "base/error.hpp"
#include "base/time/date_math.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/fields/number_field.hpp"

namespace troupe {
namespace {

class DateColumnField : public NumberField {
 public:
  explicit DateColumnField(FieldParameters& parameters) : NumberField(parameters, FieldFamily::date) {
    traits_.nanos = parameters.type == "date_nanos";
    const std::string pattern = parameters.text("format", DateFormat::default_pattern);
    const std::string first = pattern.substr(0, pattern.find("||"));
    // It may change, because it only says how values are shown.
    const std::string printed = parameters.text("print_format", first, Parameter::Change::freely);
    const std::string locale = parameters.text("locale", "");
    try {
      // The first of several formats prints.
      if (pattern != DateFormat::default_pattern || !locale.empty()) reader_ = DateFormat(pattern, locale);
      printer_ = printed == first ? reader_ : DateFormat(printed + "||" + pattern, locale);
    } catch (const Error& cause) {
      throw illegal_argument("Error parsing [format] on field [{}]: {}", name(), cause.reason).caused_by(cause);
    }
    read_ignore_malformed(parameters);
    // One that is no date fails the documents that need it, and not the mapping: an older release took more dates.
    read_null_value(parameters, [](const Json& value) { return value.as_string(); });
  }

  std::int64_t encode(const SourceValue& value) const override {
    const Instant instant = reader_.parse(value.scalar());
    if (traits_.nanos && (instant.seconds < 0 || instant > Instant::from_nanos(INT64_MAX))) {
      throw illegal_argument("date[{}] is {} and cannot be stored in nanosecond resolution",
                             DateFormat("strict_date_optional_time_nanos").format(instant),
                             instant.seconds < 0 ? "before the epoch in 1970" : "after 2262-04-11T23:47:16.854775807");
    }
    return to_column(instant);
  }

  ValueBounds number_range(const RangeSpec& range) const override {
    const DateFormat format = range.format ? DateFormat(*range.format, reader_.locale()) : reader_;
    const TimeZone zone = range.time_zone ? TimeZone::parse(*range.time_zone) : TimeZone();
    const auto end = [&](const Json& value, bool round_up) {
      return to_column(parse_date_math(value.as_string(), format, zone, round_up, range.now_millis));
    };
    ValueBounds bounds = ValueBounds::everything();
    if (!range.from.is_null()) {
      bounds.min = end(range.from, !range.include_from);
      if (!range.include_from && __builtin_add_overflow(bounds.min, 1, &bounds.min)) return {};
    }
    if (!range.to.is_null()) {
      bounds.max = end(range.to, range.include_to);
      if (!range.include_to && __builtin_sub_overflow(bounds.max, 1, &bounds.max)) return {};
    }
    return bounds;
  }

  ValueFormatPtr format(const std::optional<std::string>& pattern,
                        const std::optional<std::string>& time_zone) const override {
    return make_value_format(
        {ValueFormatSpec::Kind::date, pattern.value_or(printer_.pattern()), time_zone.value_or(""), reader_.locale()});
  }

 private:
  std::int64_t to_column(Instant instant) const { return traits_.nanos ? instant.to_nanos() : instant.to_millis(); }

  SourceView printed_with(const DateFormat& printer) const {
    return [this, printer](const Json& value) {
      const std::int64_t stored = encode(ScalarValue(value).get());
      return printer.format(traits_.nanos ? Instant::from_nanos(stored) : Instant::from_millis(stored));
    };
  }

  SourceView source_view() const override { return printed_with(printer_); }
  SourceView formatted_source_view(const std::string& format) const override {
    return printed_with(DateFormat(format, reader_.locale()));
  }

  DateFormat reader_;
  DateFormat printer_;
};

}  // namespace

std::unique_ptr<FieldMapper> make_date_field(FieldParameters& parameters) {
  return std::make_unique<DateColumnField>(parameters);
}

}  // namespace troupe
