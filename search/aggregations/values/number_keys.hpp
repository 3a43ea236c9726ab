#pragma once

#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/values/key_source.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {

KeySourcePtr number_keys(BoundValues values);

/// The integers from `least` on, of which the code is the distance from that; the greatest has `last_code`.
class IntegerSpace final : public KeySpace {
 public:
  /// Up to so many are counted like ordinals.
  static constexpr Code widest_range = 1 << 20;

  IntegerSpace(WideNumber least, Code last_code) : least_(least), last_code_(last_code) {}

  std::uint64_t code_count() const override { return last_code_ < widest_range ? last_code_ + 1 : 0; }
  std::string key(Code code) const override { return number_key(least_ + code); }
  Place place(std::string_view key) override;
  std::string signature() const override { return "integers " + key(0) + key(last_code_); }

 private:
  WideNumber least_;
  Code last_code_;
};

/// Keys that are doubles.
class RealKeys : public SpacedKeys {
 public:
  explicit RealKeys(BoundValues values);

  static Code code_of(double number) { return sortable_unsigned(to_sortable(number)); }
  static double number_of(Code code) { return sortable_double(to_sortable(code)); }

  Values<Code> read(const Block& block) override { return encode(source_.reals(block)); }

 protected:
  Values<Code> encode(const Values<double>& numbers);

  NumberSource source_;

 private:
  ValueBuffer<Code> codes_;
};

}  // namespace troupe::aggs
