#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "search/aggregations/buckets/date_rounding.hpp"
#include "search/aggregations/values/number_keys.hpp"

namespace troupe::aggs {

/// How a histogram, of numbers or of dates, divides its values into buckets.
struct Binning {
  /// Takes the interval, `offset` and `time_zone`; the last goes into `values` too.
  static Binning parse(JsonFields& fields, bool dates, ValueSpec& values);

  /// The key of a value's bucket, and the key after `key`.
  double floor(double value) const;
  double next(double key) const;

  /// Otherwise, the numbers that follow apply.
  std::optional<DateRounding> dates;
  double interval = 1;
  double offset = 0;
};

/// A histogram's `extended_bounds` or `hard_bounds`.
struct HistogramBounds {
  struct Resolved {
    std::optional<double> min;
    std::optional<double> max;
  };

  static HistogramBounds take(JsonFields& fields, std::string_view key);
  bool uses_now() const;
  /// Dates are rounded, without the binning's offset.
  Resolved resolve(const Binning& binning, const ValueFormat& format, std::int64_t now_millis) const;

  std::string name;
  Json min;
  Json max;
};

/// The keys of the buckets that a document's values, or its ranges, fall into.
class BinKeys final : public RealKeys {
 public:
  BinKeys(BoundValues values, const Binning& binning, HistogramBounds::Resolved hard_bounds = {});

  Values<Code> read(const Block& block) override;

  std::optional<std::pair<Code, Code>> code_bounds(const Block& block) override;
  /// Where each document has one value, and those lie in at most `most` neighbouring buckets: returns the codes of
  /// those, and writes to `slots` which each document is in. Otherwise it returns none.
  std::span<const Code> read_slots(const Block& block, std::uint32_t most, std::uint32_t* slots);
  /// For dates: where the block's values lie in a few buckets, passes on the documents of each, which the column finds
  /// mostly from the bounds of its blocks. Returns false, having done nothing, if that does not apply.
  bool split(const Block& block, const std::function<void(Code, const DocWindow&)>& take);

 private:
  const DateRounding::Span& span_of(std::int64_t millis);
  /// The column, if it has plain milliseconds.
  const Column* column_of_dates(const Block& block);
  bool read_date_slots(const Block& block, std::uint32_t most, std::uint32_t* slots);
  bool read_number_slots(const Block& block, const Column& column, std::uint32_t most, std::uint32_t* slots);
  bool within_hard_bounds(double key) const;
  Values<Code> read_ranges(const Block& block);
  void keep(double key, std::uint32_t place);

  const Binning& binning_;
  HistogramBounds::Resolved hard_bounds_;
  ColumnReader ranges_{source_.bound};
  /// Recent spans, by the bits of a moment from `cache_shift_` up.
  std::vector<DateRounding::Span> cache_;
  int cache_shift_ = 0;
  ValueBuffer<double> kept_;
  /// By slot.
  std::vector<Code> slot_codes_;
  std::vector<std::int64_t> slot_ends_;
};

}  // namespace troupe::aggs
