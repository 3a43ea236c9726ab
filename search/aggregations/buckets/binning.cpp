#include "search/aggregations/buckets/binning.hpp"

#include <algorithm>
#include <bit>

#include "base/number_text.hpp"
#include "base/time/date_math.hpp"
#include "base/units.hpp"
#include "index/mapping/values/range_value.hpp"
#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {
namespace {

constexpr std::size_t cached_spans = 256;
/// Doubles hold all milliseconds up to here.
constexpr std::int64_t exact_millis = std::int64_t{1} << 53;

std::int64_t whole_millis(double value) {
  constexpr auto farthest = static_cast<double>(DateRounding::farthest);
  return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(value, -farthest, farthest));
}

/// Reads milliseconds, or a duration such as "-90m".
std::int64_t parse_millis(const Json& json, std::string_view name) {
  if (json.is_number()) return whole_millis(std::clamp(json.as_double(), -0x1p59, 0x1p59));
  std::string_view text = json.string();
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return std::chrono::duration_cast<std::chrono::milliseconds>(parse_duration(text, name)).count() *
         (negative ? -1 : 1);
}

DateRounding parse_date_rounding(JsonFields& fields) {
  const Json* calendar = fields.take("calendar_interval");
  const Json* fixed = fields.take("fixed_interval");
  const Json* either = fields.take("interval");
  const int given = (calendar != nullptr ? 1 : 0) + (fixed != nullptr ? 1 : 0) + (either != nullptr ? 1 : 0);
  if (given == 0) throw illegal_argument("Invalid interval specified, must be non-null and non-empty");
  if (given > 1)
    throw illegal_argument("Cannot use more than one of [calendar_interval], [fixed_interval] and [interval].");

  DateRounding rounding;
  const Json& interval = calendar != nullptr ? *calendar : fixed != nullptr ? *fixed : *either;
  const auto unit = fixed != nullptr ? std::nullopt : DateRounding::parse_unit(interval.as_string());
  if (unit) {
    rounding.unit = *unit;
  } else if (calendar != nullptr) {
    throw content_error("[{}] failed to parse field [calendar_interval]", fields.owner())
        .caused_by(illegal_argument("The supplied interval [{}] could not be parsed as a calendar interval.",
                                    interval.as_string()));
  } else {
    if (interval.as_string().ends_with('M')) {
      throw content_error("[{}] failed to parse field [fixed_interval]", fields.owner())
          .caused_by(illegal_argument("[{}] is in months, which have no fixed length", interval.as_string()));
    }
    rounding.interval = parse_millis(interval, "date_histogram.fixedInterval");
    if (rounding.interval < 1) throw illegal_argument("Zero or negative time interval not supported");
  }
  if (const Json* offset = fields.take("offset")) rounding.offset = parse_millis(*offset, "date_histogram.offset");
  return rounding;
}

}  // namespace

Binning Binning::parse(JsonFields& fields, bool dates, ValueSpec& values) {
  Binning binning;
  if (dates) {
    binning.dates = parse_date_rounding(fields);
    values.time_zone = take_time_zone(fields);
    if (values.time_zone) binning.dates->zone = TimeZone::parse(*values.time_zone);
    return binning;
  }
  binning.interval = fields.take_double("interval").value_or(0);
  binning.offset = fields.take_double("offset").value_or(0);
  if (!(binning.interval > 0) || !std::isfinite(binning.interval + binning.offset)) {
    throw illegal_argument("interval must be positive, got: {}", java_text(binning.interval));
  }
  return binning;
}

double Binning::floor(double value) const {
  if (dates) return static_cast<double>(dates->span(whole_millis(value)).key);
  return std::floor((value - offset) / interval) * interval + offset;
}

double Binning::next(double key) const {
  return dates ? static_cast<double>(dates->next(whole_millis(key))) : floor(key + interval + interval / 2);
}

HistogramBounds HistogramBounds::take(JsonFields& fields, std::string_view key) {
  HistogramBounds bounds{std::string(key), {}, {}};
  if (const Json* given = fields.take(key)) {
    JsonFields ends(*given, key);
    if (const Json* min = ends.take("min")) bounds.min = *min;
    if (const Json* max = ends.take("max")) bounds.max = *max;
    ends.finish();
  }
  return bounds;
}

bool HistogramBounds::uses_now() const {
  return (min.is_string() && troupe::uses_now(min.string())) || (max.is_string() && troupe::uses_now(max.string()));
}

HistogramBounds::Resolved HistogramBounds::resolve(const Binning& binning, const ValueFormat& format,
                                                   std::int64_t now_millis) const {
  const auto number = [&](const Json& end) -> std::optional<double> {
    if (end.is_null()) return std::nullopt;
    const double value = binning.dates ? parse_number_in(format, end, now_millis) : end.as_double();
    if (!std::isfinite(value)) throw illegal_argument("[{}] must be finite, got: {}", name, java_text(value));
    return value;
  };
  Resolved resolved{number(min), number(max)};
  if (resolved.min && resolved.max && *resolved.min > *resolved.max) {
    throw illegal_argument("[{0}.min][{1}] cannot be greater than [{0}.max][{2}]", name, min.as_string(),
                           max.as_string());
  }
  if (!binning.dates) return resolved;
  Binning unmoved = binning;
  unmoved.dates->offset = 0;
  if (resolved.min) resolved.min = unmoved.floor(*resolved.min);
  if (resolved.max) resolved.max = unmoved.floor(*resolved.max);
  return resolved;
}

BinKeys::BinKeys(BoundValues values, const Binning& binning, HistogramBounds::Resolved hard_bounds)
    : RealKeys(std::move(values)), binning_(binning), hard_bounds_(hard_bounds) {
  const BoundValues& bound = source_.bound;
  if (bound.type == range_values) {
    const std::string_view type = bound.field->type_name();
    if (type == "ip_range" || (type == "date_range") != binning.dates.has_value()) {
      throw illegal_argument("Expected {} range type but found range type [{}]",
                             binning.dates ? "date_range" : "numeric", type);
    }
  }
  if (!binning.dates) return;
  cache_.resize(cached_spans);
  cache_shift_ =
      std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(binning.dates->usual_millis()))) - 3);
}

const DateRounding::Span& BinKeys::span_of(std::int64_t millis) {
  DateRounding::Span& cached = cache_[static_cast<std::uint64_t>(millis >> cache_shift_) % cached_spans];
  if (millis < cached.from || millis >= cached.to) cached = binning_.dates->span(millis);
  return cached;
}

// OpenSearch excludes the upper bound of dates, and includes that of numbers.
bool BinKeys::within_hard_bounds(double key) const {
  const auto& [min, max] = hard_bounds_;
  if (!binning_.dates) key -= binning_.offset;
  return (!min || key >= *min) && (!max || key < *max || (key == *max && !binning_.dates));
}

void BinKeys::keep(double key, std::uint32_t place) {
  kept_.values.push_back(key);
  kept_.places.push_back(place);
}

Values<Code> BinKeys::read(const Block& block) {
  kept_.values.clear();
  kept_.places.clear();
  if (source_.bound.type == range_values) return read_ranges(block);
  const Values<double> values = source_.reals(block);
  if (binning_.dates) {
    for (double& value : values.values) value = static_cast<double>(span_of(whole_millis(value)).key);
  } else {
    const Binning numbers{std::nullopt, binning_.interval, binning_.offset};
    for (double& value : values.values) value = numbers.floor(value);
  }
  if (!hard_bounds_.min && !hard_bounds_.max) return encode(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (within_hard_bounds(values.values[i])) keep(values.values[i], values.place(i));
  }
  return encode({kept_.values, kept_.places.data()});
}

Values<Code> BinKeys::read_ranges(const Block& block) {
  const Values<std::int64_t> ordinals = ranges_.read(block);
  const std::uint64_t limit = max_buckets(source_.bound.scope.shard.cluster_settings());
  Pacer pacer;
  for (std::size_t i = 0; i < ordinals.size(); ++i) {
    const ValueBounds ends = decode_number_range(ranges_.field(block)->terms().term(ordinals.values[i]));
    const double from = std::max(decode_number(source_.encoding(), ends.min), hard_bounds_.min.value_or(-INFINITY));
    const double to = std::min(decode_number(source_.encoding(), ends.max), hard_bounds_.max.value_or(INFINITY));
    std::uint64_t count = 0;
    for (double key = binning_.floor(from), last = binning_.floor(to); key <= last; key = binning_.next(key)) {
      if (++count > limit) throw too_many_buckets(limit, count);
      keep(key, ordinals.place(i));
      pacer.tick(2);
    }
  }
  return encode({kept_.values, kept_.places.data()});
}

const Column* BinKeys::column_of_dates(const Block& block) {
  if (!binning_.dates || source_.bound.type == range_values) return nullptr;
  const Column* column = source_.plain_column(block);
  const bool plain = column != nullptr && source_.encoding() == NumberEncoding::integer &&
                     ValueBounds{-exact_millis, exact_millis}.contains(column->bounds());
  return plain ? column : nullptr;
}

// Where a zone's clock is set back, a later moment may have an earlier key; but not by more than a day.
std::optional<std::pair<Code, Code>> BinKeys::code_bounds(const Block& block) {
  const Column* column = column_of_dates(block);
  const ValueBounds bounds = column == nullptr ? ValueBounds() : block.bounds(*column);
  if (bounds.empty()) return std::nullopt;
  constexpr std::int64_t two_days = 2 * 86'400'000;
  const auto change = binning_.dates->zone.next_transition((bounds.min - two_days) / 1000);
  const std::int64_t margin = change && change->at <= (bounds.max + two_days) / 1000 ? two_days : 0;
  const auto code_at = [&](std::int64_t millis) { return code_of(static_cast<double>(span_of(millis).key)); };
  return std::pair(code_at(bounds.min - margin), code_at(bounds.max + margin));
}

std::span<const Code> BinKeys::read_slots(const Block& block, std::uint32_t most, std::uint32_t* slots) {
  if (hard_bounds_.min || hard_bounds_.max || source_.bound.type == range_values) return {};
  const Column* column = source_.plain_column(block);
  if (column == nullptr || column->multi_valued()) return {};
  if (!column->dense()) {
    DocWindow holders = block.window();
    column->presence().keep(holders);
    if (holders != block.window()) return {};
  }
  slot_codes_.clear();
  const bool fits =
      binning_.dates ? read_date_slots(block, most, slots) : read_number_slots(block, *column, most, slots);
  return fits ? slot_codes_ : std::span<const Code>();
}

bool BinKeys::read_date_slots(const Block& block, std::uint32_t most, std::uint32_t* slots) {
  const Column* column = column_of_dates(block);
  if (column == nullptr) return false;
  const ValueBounds bounds = block.bounds(*column);
  const std::int64_t length = binning_.dates->usual_millis();
  if ((bounds.max - bounds.min) / length + 2 > most) return false;
  slot_ends_.assign(1, INT64_MIN);
  for (std::int64_t from = bounds.min; from <= bounds.max; from = slot_ends_.back()) {
    const DateRounding::Span& span = span_of(from);
    slot_codes_.push_back(code_of(static_cast<double>(span.key)));
    slot_ends_.push_back(span.to);
  }
  if (slot_codes_.size() > most) return false;
  if (slot_codes_.size() == 1) {
    std::fill_n(slots, block.size(), 0);
    return true;
  }
  // A guess from the usual length is right but near the ends of buckets that have another.
  const std::int64_t* const ends = slot_ends_.data() + 1;
  const std::int64_t origin = std::min(bounds.min, ends[0] - length);
  const double per_milli = 1 / static_cast<double>(length);
  const auto last = static_cast<std::int64_t>(slot_codes_.size()) - 1;
  for (const std::int64_t millis : source_.integers(block).values) {
    auto slot = std::min(last, static_cast<std::int64_t>(static_cast<double>(millis - origin) * per_milli));
    while (millis >= ends[slot]) ++slot;
    while (millis < ends[slot - 1]) --slot;
    *slots++ = slot;
  }
  return true;
}

bool BinKeys::read_number_slots(const Block& block, const Column& column, std::uint32_t most, std::uint32_t* slots) {
  const auto step_of = [interval = binning_.interval, offset = binning_.offset](double value) {
    return std::floor((value - offset) / interval);
  };
  const ValueBounds bounds = block.bounds(column);
  const double first = step_of(decode_number(source_.encoding(), bounds.min));
  const double last = step_of(decode_number(source_.encoding(), bounds.max));
  if (!(last - first < most && std::abs(first) < 0x1p52)) return false;
  for (std::uint32_t slot = 0; slot <= last - first; ++slot)
    slot_codes_.push_back(code_of((first + slot) * binning_.interval + binning_.offset));
  for (const double value : source_.reals(block).values) *slots++ = static_cast<std::int32_t>(step_of(value) - first);
  return true;
}

bool BinKeys::split(const Block& block, const std::function<void(Code, const DocWindow&)>& take) {
  // A pass costs about as much as rounding this many values.
  constexpr std::uint32_t docs_per_pass = 48;
  constexpr std::uint32_t most_passes = 24;
  const Column* column = column_of_dates(block);
  if (column == nullptr || column->multi_valued()) return false;
  const ValueBounds bounds = block.bounds(*column);
  if (bounds.empty()) return true;
  if ((bounds.max - bounds.min) / binning_.dates->usual_millis() >
      std::min(most_passes, block.size() / docs_per_pass)) {
    return false;
  }

  DocWindow rest = block.window();
  column->presence().keep(rest);
  for (std::int64_t from = bounds.min; from <= bounds.max;) {
    const DateRounding::Span span = span_of(from);
    DocWindow docs = rest;
    if (span.to <= bounds.max) column->keep_range({INT64_MIN, span.to - 1}, docs);
    rest.subtract(docs);
    const auto key = static_cast<double>(span.key);
    if (within_hard_bounds(key) && !docs.none()) take(code_of(key), docs);
    from = span.to;
  }
  return true;
}

}  // namespace troupe::aggs
