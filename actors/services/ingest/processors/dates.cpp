// `date` and `date_index_name`.

#include <algorithm>
#include <charconv>

#include "actors/services/ingest/processor.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "base/time/common_iso.hpp"
#include "base/time/date_format.hpp"
#include "base/time/named_date_formats.hpp"
#include "base/units.hpp"

namespace troupe::ingest {
namespace {

/// Gives nothing for a text of another format.
using DateReader = std::function<std::optional<Instant>(std::string_view, const TimeZone&)>;

std::optional<Instant> read_unix_seconds(std::string_view text, const TimeZone& /*zone*/) {
  const double millis = parse_number<double>(text).value_or(NAN) * 1000;
  return std::abs(millis) < 0x1p63 ? std::optional(Instant::from_millis(static_cast<std::int64_t>(millis)))
                                   : std::nullopt;
}

std::optional<Instant> read_unix_millis(std::string_view text, const TimeZone& /*zone*/) {
  const auto millis = parse_number<std::int64_t>(text);
  return millis ? std::optional(Instant::from_millis(*millis)) : std::nullopt;
}

/// In hexadecimal: 2^62 plus the seconds of TAI, which was ten ahead in 1970, and the nanoseconds.
std::optional<Instant> read_tai64n(std::string_view text, const TimeZone& /*zone*/) {
  if (text.starts_with('@')) text.remove_prefix(1);
  std::uint64_t seconds = 0;
  std::uint32_t nanos = 0;
  const auto reads = [&](std::size_t from, std::size_t to, auto& number) {
    return std::from_chars(text.data() + from, text.data() + to, number, 16).ptr == text.data() + to;
  };
  if (text.size() != 24 || !reads(1, 16, seconds) || !reads(16, 24, nanos) || seconds >> 50 != 0) return std::nullopt;
  return Instant::from_millis((static_cast<std::int64_t>(seconds) - 10) * 1000 + nanos / 1'000'000);
}

bool lacks_year(std::string_view pattern) {
  if (pattern.starts_with("epoch_") || pattern.find("||") != std::string_view::npos || NamedDateFormat::find(pattern))
    return false;
  bool quoted = false;
  for (const char letter : pattern) {
    quoted ^= letter == '\'';
    if (!quoted && (letter == 'y' || letter == 'u' || letter == 'Y')) return false;
  }
  return true;
}

DateReader date_reader(const std::string& format, std::string_view locale) {
  if (format == "UNIX") return read_unix_seconds;
  if (format == "UNIX_MS") return read_unix_millis;
  if (format == "TAI64N") return read_tai64n;
  const std::string pattern = format == "ISO8601" ? "iso8601" : format.substr(format.starts_with('8') ? 1 : 0);
  const DateFormat plain(pattern, locale);
  if (!lacks_year(pattern))
    return [plain](std::string_view text, const TimeZone& zone) { return plain.try_parse(text, zone); };
  // Such as syslog's: it is in this year.
  return [dated = DateFormat("uuuu;" + pattern, locale)](std::string_view text, const TimeZone& zone) {
    return dated.try_parse(fmt::format("{};{}", TimeZone().to_civil(Instant::from_millis(now_millis())).year, text),
                           zone);
  };
}

/// The date in a field, by the options that both processors have.
class DateSource {
 public:
  struct Zoned {
    Instant instant;
    TimeZone zone;
  };

  DateSource(ProcessorOptions& options, std::vector<std::string> formats)
      : field_(options.path("field")),
        formats_(std::move(formats)),
        timezone_(options.text("timezone", "UTC")),
        locale_(options.text("locale", "")) {
    // As in OpenSearch, the last format that fits counts.
    std::ranges::reverse(formats_);
    if (timezone_.is_constant()) zone_ = TimeZone::parse(timezone_.source());
    readers_ = make_readers(locale_.is_constant() ? locale_.source() : "");
  }

  Zoned of(IngestDocument& document) const {
    const TimeZone zone = zone_ ? *zone_ : TimeZone::parse(timezone_.of(document));
    const std::string text = java_printed(document.get(field_));
    const std::vector<DateReader> own =
        locale_.is_constant() ? std::vector<DateReader>() : make_readers(locale_.of(document));
    for (const DateReader& reader : own.empty() ? readers_ : own) {
      document.spend(200 + text.size());
      if (const auto instant = reader(text, zone)) return {*instant, zone};
    }
    throw illegal_argument("unable to parse date [{}]", text);
  }

 private:
  std::vector<DateReader> make_readers(std::string_view locale) const {
    std::vector<DateReader> readers;
    for (const std::string& format : paced(formats_, 64)) readers.push_back(date_reader(format, locale));
    return readers;
  }

  FieldPath field_;
  std::vector<std::string> formats_;
  TemplatedText timezone_;
  TemplatedText locale_;
  /// Unless it is a template.
  std::optional<TimeZone> zone_;
  std::vector<DateReader> readers_;
};

}  // namespace

Processor make_date(ProcessorOptions& options) {
  std::vector<std::string> formats = options.texts("formats");
  if (formats.empty()) throw bad_option("formats", "required property is missing");
  constexpr std::string_view usual = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX";
  const DateFormat output(options.text("output_format", usual));
  return [output, is_usual = output.pattern() == usual, source = DateSource(options, std::move(formats)),
          target = FieldPath(options.text("target_field", "@timestamp"))](IngestDocument& document) {
    const auto [instant, zone] = source.of(document);
    std::optional<std::string> text = is_usual ? print_common_iso(instant, zone) : std::nullopt;
    document.set(target, text ? std::move(*text) : output.format(instant, zone));
  };
}

Processor make_date_index_name(ProcessorOptions& options) {
  std::vector<std::string> formats = options.texts("date_formats");
  if (formats.empty()) formats = {"yyyy-MM-dd'T'HH:mm:ss.SSSXX"};
  const TemplatedText name_format(options.text("index_name_format", "yyyy-MM-dd"));
  const auto constant_format =
      name_format.is_constant() ? std::optional(DateFormat(name_format.source())) : std::nullopt;
  return [name_format, constant_format, source = DateSource(options, std::move(formats)),
          prefix = TemplatedText(options.text("index_name_prefix", "")),
          rounding = TemplatedText(options.text("date_rounding"))](IngestDocument& document) {
    const auto [instant, zone] = source.of(document);
    const DateFormat format = constant_format ? *constant_format : DateFormat(name_format.of(document));
    // A name with date math, which is rounded where it is resolved.
    std::string name = fmt::format("<{}{{{}||/{}{{{}|{}}}}}>", prefix.of(document), format.format(instant, zone),
                                   rounding.of(document), format.pattern(), zone.id());
    document.fields["_index"] = std::move(name);
  };
}

}  // namespace troupe::ingest
