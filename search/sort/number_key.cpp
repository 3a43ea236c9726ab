#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "search/sort/column_key.hpp"

namespace troupe {
namespace {

constexpr std::int64_t nanos_per_milli = 1'000'000;

/// The encoding of a key's values: the field's own, unless `numeric_type` asks for another.
NumberEncoding encoding_of(const FieldKey& key) {
  const auto& type = key.spec().numeric_type;
  if (!type) return key.field.encoding();
  return *type == "double"          ? NumberEncoding::float64
         : *type == "unsigned_long" ? NumberEncoding::unsigned_integer
                                    : NumberEncoding::integer;
}

/// A `long double` holds every 64-bit integer.
long double exactly(NumberEncoding encoding, std::int64_t stored) {
  if (encoding == NumberEncoding::integer) return stored;
  if (encoding == NumberEncoding::unsigned_integer) return sortable_unsigned(stored);
  return decode_number(encoding, stored);
}

/// Drops the fraction for an integer, and saturates.
std::int64_t encode_value(NumberEncoding encoding, long double number) {
  if (std::isnan(number)) number = NAN;
  if (encoding == NumberEncoding::float32) return to_sortable(static_cast<float>(number));
  if (encoding == NumberEncoding::float64) return to_sortable(static_cast<double>(number));
  if (std::isnan(number)) number = 0;
  if (encoding == NumberEncoding::integer)
    return static_cast<std::int64_t>(std::clamp<long double>(number, INT64_MIN, INT64_MAX));
  return to_sortable(static_cast<std::uint64_t>(std::clamp<long double>(number, 0, UINT64_MAX)));
}

class NumberKey final : public ColumnKey {
 public:
  explicit NumberKey(FieldKey key) : ColumnKey(std::move(key), 0), encoding_(encoding_of(key_)) {
    const SortKey& spec = key_.spec();
    const FieldType& field = key_.field;
    if (spec.numeric_type == "date_nanos" && !field.traits().nanos) scale_ = nanos_per_milli;
    if (spec.numeric_type == "date" && field.traits().nanos) divisor_ = nanos_per_milli;
    direct_ = direct_ && encoding_ == field.encoding() && scale_ == divisor_;

    extremes_ = {encode_value(encoding_, -HUGE_VALL), encode_value(encoding_, HUGE_VALL)};
    const auto narrow_types = {"integer", "short", "byte", "boolean", "token_count"};
    const bool narrow =
        !spec.numeric_type && !spec.widened && std::ranges::find(narrow_types, field.type_name()) != narrow_types.end();
    const ValueBounds ends = narrow ? ValueBounds{INT32_MIN, INT32_MAX} : extremes_;
    if (spec.missing.is_null() || spec.missing == "_last" || spec.missing_first()) {
      missing_rank_ = rank_of(spec.missing_first() == spec.descending ? ends.max : ends.min);
    } else {
      missing_rank_ = rank_of(encode_json(spec.missing));
    }
  }

  SortValue value(std::int64_t rank) const override { return number_sort_value(encoding_, rank ^ flip_); }

  Place place(const SortValue& wanted) const override {
    if (wanted.index() == value(0).index()) {
      if (const auto* real = std::get_if<float>(&wanted)) return {rank_of(to_sortable(*real))};
      if (const auto* real = std::get_if<double>(&wanted)) return {rank_of(to_sortable(*real))};
      if (const auto* natural = std::get_if<std::uint64_t>(&wanted)) return {rank_of(to_sortable(*natural))};
      return {rank_of(std::get<std::int64_t>(wanted))};
    }
    // A value from an index where the field has another type: bisect for the first rank that is not before it.
    auto [low, high] = std::minmax({rank_of(extremes_.min), rank_of(extremes_.max)});
    while (low < high) {
      const std::int64_t middle = std::midpoint(low, high);
      key_.sort.compare(key_.index, value(middle), wanted) < 0 ? low = middle + 1 : high = middle;
    }
    return {low, key_.sort.compare(key_.index, value(low), wanted)};
  }

  SortValue parse(const Json& given) const override {
    return given.is_null() ? value(missing_rank_) : number_sort_value(encoding_, encode_json(given));
  }

 private:
  std::optional<std::int64_t> reduce(std::span<const std::int64_t> stored) const override {
    const auto number = [&](std::size_t at) {
      const long double scaled = exactly(key_.field.encoding(), stored[at]) * scale_;
      return divisor_ == 1 ? scaled : std::floor(scaled / divisor_);
    };
    const std::size_t count = stored.size();
    if (mode_ == SortMode::min || mode_ == SortMode::max) {
      return rank_of(encode_value(encoding_, number(mode_ == SortMode::min ? 0 : count - 1)));
    }
    if (holds_fractions(encoding_)) {
      reals_.resize(count);
      for (std::size_t at = 0; at < count; ++at) reals_[at] = static_cast<double>(number(at));
      return rank_of(encode_value(encoding_, apply_sort_mode(mode_, reals_)));
    }

    const auto median = std::pair(number((count - 1) / 2), number(count / 2));
    // A sum of integers has 64 bits, and wraps, as in OpenSearch.
    const bool is_signed = encoding_ == NumberEncoding::integer;
    const auto bits = [&](long double value) {
      const std::int64_t encoded = encode_value(encoding_, value);
      return is_signed ? static_cast<std::uint64_t>(encoded) : sortable_unsigned(encoded);
    };
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < count; ++at) sum += bits(number(at));
    if (!is_signed) {
      if (mode_ == SortMode::median)
        return rank_of(to_sortable(std::midpoint(bits(median.second), bits(median.first))));
      return rank_of(to_sortable(mode_ == SortMode::sum ? sum : sum / count + (2 * (sum % count) >= count ? 1 : 0)));
    }
    const auto total = static_cast<std::int64_t>(sum);
    if (mode_ == SortMode::sum) return rank_of(total);
    // A mean of longs goes through doubles there.
    const auto real = [](auto value) { return static_cast<double>(value); };
    long double mean = median.first;
    if (mode_ == SortMode::avg && count > 1) mean = real(total) / real(count);
    if (mode_ == SortMode::median && count % 2 == 0) mean = (real(median.first) + real(median.second)) / 2;
    return rank_of(encode_value(encoding_, std::floor(mean + 0.5L)));
  }

  std::int64_t encode_json(const Json& given) const {
    if (encoding_ == NumberEncoding::unsigned_integer) return to_sortable(given.as_unsigned());
    if (encoding_ != NumberEncoding::integer) return encode_value(encoding_, given.as_double());
    if (given.is_bool()) return given.as_bool() ? 1 : 0;
    if (given.kind() == Json::Kind::real) return encode_value(encoding_, given.as_double());
    const bool formatted =
        given.is_string() && key_.field.family() != FieldFamily::number && !parse_number<std::int64_t>(given.string());
    if (!formatted) return given.as_long();
    const std::int64_t parsed = key_.field.column_format({}, {})->parse_long(given, false, key_.shard.now_millis());
    return encode_value(encoding_, static_cast<long double>(parsed) * scale_ / divisor_);
  }

  NumberEncoding encoding_;
  ValueBounds extremes_;
  std::int64_t scale_ = 1;
  std::int64_t divisor_ = 1;
  mutable std::vector<double> reals_;
};

}  // namespace

SortValue number_sort_value(NumberEncoding encoding, std::int64_t stored) {
  if (encoding == NumberEncoding::unsigned_integer) return sortable_unsigned(stored);
  if (encoding == NumberEncoding::float32) return sortable_float(stored);
  if (encoding == NumberEncoding::float64) return sortable_double(stored);
  return stored;
}

std::unique_ptr<KeyReader> open_number_key(FieldKey key) { return std::make_unique<NumberKey>(std::move(key)); }

}  // namespace troupe
