#include "search/aggregations/values/number_source.hpp"

#include <cmath>
#include <limits>

#include "base/time/civil_time.hpp"
#include "search/aggregations/framework/bucket_key.hpp"

namespace troupe::aggs {
namespace {

constexpr std::int64_t nanos_per_milli = 1'000'000;

template <NumberEncoding encoding>
void decode_all(std::span<const std::int64_t> stored, double* out) {
  for (std::size_t i = 0; i < stored.size(); ++i) out[i] = decode_number(encoding, stored[i]);
}

/// For a column of floats, or of integers that fit 32 bits. `out` has room for 8 more values than the block has
/// documents. Returns false unless each of those has one.
bool decode_narrow(const Column& column, const Block& block, bool floats, double* __restrict out) {
  constexpr std::size_t lanes = 8;
  BlockArray<std::uint32_t> stored;
  if (!gather_one_each(column, block, stored.data())) return false;
  const std::span<const DocId> docs = block.docs();
  std::fill_n(stored.begin() + docs.size(), lanes, 0);
  // The fixed length of the inner loops lets the compiler vectorise them.
  for (std::size_t i = 0; i < docs.size(); i += lanes) {
    const auto* bits = reinterpret_cast<const std::int32_t*>(&stored[i]);
    if (floats) {
      for (std::size_t j = 0; j < lanes; ++j)
        out[i + j] = std::bit_cast<float>(bits[j] ^ ((bits[j] >> 31) & INT32_MAX));
    } else {
      for (std::size_t j = 0; j < lanes; ++j) out[i + j] = bits[j];
    }
  }
  return true;
}

}  // namespace

const float* scores_of(const Block& block, std::span<const DocId> docs, ValueBuffer<float>& buffer) {
  if (block.origin().scores == nullptr) return nullptr;
  const std::span<float> scores = buffer.take(docs.size());
  for (std::size_t i = 0; i < docs.size(); ++i) scores[i] = block.score(docs[i]);
  return scores.data();
}

NumberSource::NumberSource(BoundValues values)
    : bound(std::move(values)), nanos_(bound.field != nullptr && bound.field->traits().nanos) {
  if (bound.script != nullptr) script_ = std::make_unique<DocumentScript>(*bound.script, bound.scope.shard);
  if (bound.missing.is_null()) return;
  const std::int64_t now = bound.scope.shard.now_millis();
  if (bound.kind == ValueStyle::Kind::unsigned_integer) {
    missing_integer_ = to_sortable(bound.missing.as_unsigned());
    missing_real_ = bound.missing.as_double();
  } else if (bound.type != number_values && !(bound.type == boolean_values && bound.missing.is_number())) {
    missing_integer_ = bound.format->parse_long(bound.missing.as_string(), false, now);
    missing_real_ = static_cast<double>(*missing_integer_);
  } else {
    missing_real_ = bound.missing.as_double();
    if (bound.kind == ValueStyle::Kind::integer && std::abs(*missing_real_) <= 0x1p63) {
      missing_integer_ = bound.missing.as_long();
    }
  }
}

template <class T>
Values<T> NumberSource::finish(const Block& block, Values<T> values, ScriptResults<T>& evaluated) {
  if (script_ == nullptr) return values;
  script_->begin_segment(block.segment());
  std::span<const DocId> docs = block.docs();
  if (bound.field == nullptr) {
    script_->evaluate(docs, scores_of(block, docs, script_scores_), evaluated);
    bool one_each = evaluated.values.size() == docs.size();
    for (std::uint32_t i = 0; one_each && i < docs.size(); ++i) one_each = evaluated.places[i] == i;
    return {evaluated.values, one_each ? nullptr : evaluated.places.data()};
  }
  if (values.size() == 0) return values;
  if (values.places != nullptr) {
    const std::span<DocId> holders = script_docs_.take(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) holders[i] = docs[values.places[i]];
    docs = holders;
  }
  script_->map(docs, scores_of(block, docs, script_scores_), values.values.data());
  return values;
}

Values<double> NumberSource::reals(const Block& block) {
  const Column* column = reader_.column(block);
  Values<double> values;
  const auto decode_if_narrow = [&] {
    const bool floats = encoding() == NumberEncoding::float32;
    return !nanos_ && ValueBounds{INT32_MIN, INT32_MAX}.contains(column->bounds()) &&
           (floats || encoding() == NumberEncoding::integer) &&
           decode_narrow(*column, block, floats, decoded_.take(block.size() + 8).data());
  };
  const bool unread = script_ != nullptr && !bound.script->reads_value();
  if (column != nullptr && ((unread && column->dense()) || decode_if_narrow())) {
    values.values = decoded_.take(block.size());
  } else if (column != nullptr) {
    const Values<std::int64_t> stored = reader_.read(block);
    if (nanos_) {
      for (std::int64_t& value : stored.values) value = floor_div(value, nanos_per_milli);
    }
    values = {decoded_.take(stored.size()), stored.places};
    const auto decode = encoding() == NumberEncoding::integer   ? decode_all<NumberEncoding::integer>
                        : encoding() == NumberEncoding::float32 ? decode_all<NumberEncoding::float32>
                        : encoding() == NumberEncoding::float64 ? decode_all<NumberEncoding::float64>
                                                                : decode_all<NumberEncoding::unsigned_integer>;
    decode(stored.values, values.values.data());
  }
  values = finish(block, values, evaluated_reals_);
  return missing_real_ ? filled_reals_.with_missing(values, block, *missing_real_) : values;
}

Values<std::int64_t> NumberSource::integers(const Block& block) {
  Values<std::int64_t> values = reader_.read(block);
  if (nanos_) {
    for (std::int64_t& value : values.values) value = floor_div(value, nanos_per_milli);
  }
  if (script_ != nullptr) {
    for (std::int64_t& value : values.values) {
      if (encoding() == NumberEncoding::unsigned_integer) {
        value = static_cast<std::int64_t>(sortable_unsigned(value));
      } else if (encoding() != NumberEncoding::integer) {
        value =
            static_cast<std::int64_t>(std::clamp<WideNumber>(decode_number(encoding(), value), INT64_MIN, INT64_MAX));
      }
    }
    values = finish(block, values, evaluated_integers_);
    if (bound.kind == ValueStyle::Kind::unsigned_integer) {
      for (std::int64_t& value : values.values) value = to_sortable(static_cast<std::uint64_t>(value));
    }
  }
  if (!missing_integer_) return values;
  return filled_integers_.with_missing(values, block, *missing_integer_);
}

const Column* NumberSource::plain_column(const Block& block) {
  if (script_ != nullptr || nanos_) return nullptr;
  const Column* column = reader_.column(block);
  return column != nullptr && (!missing_real_ || column->presence().all()) ? column : nullptr;
}

std::optional<std::int64_t> NumberSource::column_ceiling(WideNumber number) const {
  const auto real_ceiling = [&](auto nearest) {
    return to_sortable(nearest == 0 && number <= 0 ? -std::abs(nearest) : nearest) + static_cast<int>(nearest < number);
  };
  if (encoding() == NumberEncoding::float64) return real_ceiling(static_cast<double>(number));
  if (encoding() == NumberEncoding::float32) return real_ceiling(static_cast<float>(number));
  const WideNumber whole = std::ceil(number);
  if (encoding() == NumberEncoding::unsigned_integer) {
    if (whole > static_cast<WideNumber>(UINT64_MAX)) return std::nullopt;
    return to_sortable(static_cast<std::uint64_t>(std::max<WideNumber>(whole, 0)));
  }
  if (whole > static_cast<WideNumber>(INT64_MAX)) return std::nullopt;
  return static_cast<std::int64_t>(std::max<WideNumber>(whole, INT64_MIN));
}

ValueBounds NumberSource::column_range(WideNumber from, WideNumber to) const {
  const std::optional<std::int64_t> first = column_ceiling(from);
  const std::optional<std::int64_t> past = column_ceiling(to);
  if (!first || past == INT64_MIN) return {};
  return {*first, past ? *past - 1 : INT64_MAX};
}

ValueBounds NumberSource::integer_bounds() const {
  if (script_ != nullptr || nanos_) return ValueBounds::everything();
  ValueBounds bounds;
  for (const SegmentView& segment : bound.scope.shard.snapshot().segments()) {
    if (const SegmentField* field = bound.in(segment)) bounds.extend(field->column().bounds());
  }
  if (missing_integer_) bounds.extend({*missing_integer_, *missing_integer_});
  return bounds;
}

}  // namespace troupe::aggs
