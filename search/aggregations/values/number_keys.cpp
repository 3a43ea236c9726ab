#include "search/aggregations/values/number_keys.hpp"

#include <cmath>

namespace troupe::aggs {
namespace {

/// Encloses `bounds`, coarsely, so that shards with much the same values get the same: a power of two of integers that
/// starts at a multiple of half as many.
ValueBounds common_range(ValueBounds bounds) {
  if (bounds.empty()) return {0, 0};
  const Code last = static_cast<Code>(bounds.max) - static_cast<Code>(bounds.min);
  for (Code width = 2; width <= IntegerSpace::widest_range; width *= 2) {
    if (last >= width) continue;
    const Code start = static_cast<Code>(bounds.min) & ~(width / 2 - 1);
    const ValueBounds range{static_cast<std::int64_t>(start), static_cast<std::int64_t>(start + width - 1)};
    if (range.max >= bounds.max) return range;
  }
  return ValueBounds::everything();
}

class RealSpace final : public KeySpace {
 public:
  std::string key(Code code) const override { return number_key(RealKeys::number_of(code)); }
  std::string signature() const override { return "reals"; }

  Place place(std::string_view key) override {
    const WideNumber number = key_number(key);
    const auto nearest = static_cast<double>(number);
    return {RealKeys::code_of(nearest) + static_cast<Code>(nearest < number), !(nearest < number || nearest > number)};
  }
};

/// The codes of floats are few enough to be the digits of a tuple.
class FloatSpace final : public KeySpace {
 public:
  static Code code_of(float number) { return static_cast<Code>(std::int64_t{to_sortable(number)} - INT32_MIN); }

  std::uint64_t code_count() const override { return Code{1} << 32; }
  std::string signature() const override { return "floats"; }

  std::string key(Code code) const override {
    return number_key(decode_number(NumberEncoding::float32, static_cast<std::int64_t>(code) + INT32_MIN));
  }

  Place place(std::string_view key) override {
    const WideNumber number = key_number(key);
    const auto nearest = static_cast<float>(number);
    return {code_of(nearest) + static_cast<Code>(nearest < number), nearest == number};
  }
};

/// For a field of floats, without a script or `missing`.
class FloatKeys final : public SpacedKeys {
 public:
  explicit FloatKeys(BoundValues values) : bound_(std::move(values)) { space_ = std::make_shared<FloatSpace>(); }

  Values<Code> read(const Block& block) override {
    const Values<std::int64_t> stored = reader_.read(block);
    const std::span<Code> codes = codes_.take(stored.size());
    for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<Code>(stored.values[i] - INT32_MIN);
    return distinct_codes({codes, stored.places}, codes_.places);
  }

 private:
  BoundValues bound_;
  ColumnReader reader_{bound_};
  ValueBuffer<Code> codes_;
};

class IntegerKeys final : public SpacedKeys {
 public:
  explicit IntegerKeys(BoundValues values)
      : source_(std::move(values)), bounds_(common_range(source_.integer_bounds())) {
    const bool is_unsigned = source_.bound.kind == ValueStyle::Kind::unsigned_integer;
    space_ = std::make_shared<IntegerSpace>(
        is_unsigned ? static_cast<WideNumber>(sortable_unsigned(bounds_.min)) : static_cast<WideNumber>(bounds_.min),
        static_cast<Code>(bounds_.max) - static_cast<Code>(bounds_.min));
  }

  Values<Code> read(const Block& block) override {
    const Values<std::int64_t> integers = source_.integers(block);
    const std::span<Code> codes = codes_.take(integers.size());
    const auto least = static_cast<Code>(bounds_.min);
    for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<Code>(integers.values[i]) - least;
    return distinct_codes({codes, integers.places}, codes_.places);
  }

  Narrow read_narrow(const Block& block, std::uint32_t* room) override {
    const Column* column = source_.plain_column(block);
    // The low halves of the values are enough to tell their distances.
    if (column == nullptr || code_count() == 0 || !gather_one_each(*column, block, room)) return {};
    const auto least = static_cast<std::uint32_t>(bounds_.min);
    for (std::uint32_t& value : std::span(room, block.size())) value -= least;
    return {room};
  }

  std::optional<std::pair<Code, Code>> code_bounds(const Block& block) override {
    const Column* column = source_.plain_column(block);
    const ValueBounds held = column == nullptr ? ValueBounds() : block.bounds(*column);
    if (held.empty()) return std::nullopt;
    const auto least = static_cast<Code>(bounds_.min);
    return std::pair(static_cast<Code>(held.min) - least, static_cast<Code>(held.max) - least);
  }

 private:
  NumberSource source_;
  ValueBounds bounds_;
  ValueBuffer<Code> codes_;
};

}  // namespace

KeySourcePtr number_keys(BoundValues values) {
  const bool plain = values.field != nullptr && values.script == nullptr && values.missing.is_null();
  if (plain && values.field->encoding() == NumberEncoding::float32)
    return std::make_unique<FloatKeys>(std::move(values));
  if (values.kind == ValueStyle::Kind::real) return std::make_unique<RealKeys>(std::move(values));
  return std::make_unique<IntegerKeys>(std::move(values));
}

KeySpace::Place IntegerSpace::place(std::string_view key) {
  const WideNumber number = key_number(key);
  if (number < least_) return {0, false};
  if (!(number <= least_ + last_code_)) return {std::max(last_code_, last_code_ + 1), false};
  return {static_cast<Code>(std::ceil(number) - least_), std::ceil(number) == number};
}

RealKeys::RealKeys(BoundValues values) : source_(std::move(values)) { space_ = std::make_shared<RealSpace>(); }

Values<Code> RealKeys::encode(const Values<double>& numbers) {
  const std::span<Code> codes = codes_.take(numbers.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    codes[i] = code_of(std::isnan(numbers.values[i]) ? NAN : numbers.values[i]);
  }
  return distinct_codes({codes, numbers.places}, codes_.places);
}

}  // namespace troupe::aggs
