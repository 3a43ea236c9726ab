#include "search/aggregations/values/number_keys.hpp"

#include <cmath>

#include "search/aggregations/framework/bucket_key.hpp"

namespace troupe::aggs {
namespace {

/// A code is the distance from the shard's least value, so that a narrow range of integers is counted like ordinals.
class IntegerKeys final : public KeySource {
 public:
  explicit IntegerKeys(BoundValues values) : source_(std::move(values)), bounds_(source_.integer_bounds()) {
    if (bounds_.empty()) bounds_ = {0, 0};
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
    if (column == nullptr || !column->dense() || code_count() == 0) return {};
    if (bounds_.min < 0 || bounds_.max > UINT32_MAX) return {};
    column->gather(block.docs(), room);
    const auto least = static_cast<std::uint32_t>(bounds_.min);
    for (std::uint32_t& value : std::span(room, block.size())) value -= least;
    return {room};
  }

  std::uint64_t code_count() const override { return last_code() < widest_range ? last_code() + 1 : 0; }
  std::string key(Code code) const override { return number_key(least() + code); }

  Place place(std::string_view key) override {
    const WideNumber number = key_number(key);
    if (number < least()) return {0, false};
    if (!(number <= least() + last_code())) return {std::max(last_code(), last_code() + 1), false};
    return {static_cast<Code>(std::ceil(number) - least()), std::ceil(number) == number};
  }

 private:
  static constexpr Code widest_range = 1 << 20;

  Code last_code() const { return static_cast<Code>(bounds_.max) - static_cast<Code>(bounds_.min); }
  WideNumber least() const {
    if (source_.bound.kind == ValueStyle::Kind::unsigned_integer) return sortable_unsigned(bounds_.min);
    return bounds_.min;
  }

  NumberSource source_;
  ValueBounds bounds_;
  ValueBuffer<Code> codes_;
};

}  // namespace

KeySourcePtr number_keys(BoundValues values) {
  if (values.kind == ValueStyle::Kind::real) return std::make_unique<RealKeys>(std::move(values));
  return std::make_unique<IntegerKeys>(std::move(values));
}

Values<Code> RealKeys::encode(const Values<double>& numbers) {
  const std::span<Code> codes = codes_.take(numbers.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    codes[i] = code_of(std::isnan(numbers.values[i]) ? NAN : numbers.values[i]);
  }
  return distinct_codes({codes, numbers.places}, codes_.places);
}

std::string RealKeys::key(Code code) const { return number_key(number_of(code)); }

KeySource::Place RealKeys::place(std::string_view key) {
  const WideNumber number = key_number(key);
  const auto nearest = static_cast<double>(number);
  return {code_of(nearest) + static_cast<Code>(nearest < number), !(nearest < number || nearest > number)};
}

}  // namespace troupe::aggs
