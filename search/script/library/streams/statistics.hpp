#pragma once

#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// An `IntSummaryStatistics`, or its like for `long`s or `double`s. Those it sums with Kahan's compensation.
class Summary final : public Object {
 public:
  static constexpr std::string_view java_name = "summary statistics";

  explicit Summary(Type element);

  const ObjectClass& java_class() const override;
  std::string to_text(Meter& meter) const override;

  /// Throws unless `number` converts to the type of the elements.
  void add(Value number);
  void combine(const Summary& other);

  Value count() const { return Value::of_long(count_); }
  /// A `long` or a `double`.
  Value sum() const;
  Value average() const;
  Value min() const { return min_; }
  Value max() const { return max_; }

 private:
  void add_compensated(double number);
  void extend(Value least, Value greatest);

  std::int64_t count_ = 0;
  /// Of doubles, without compensation: it tells an infinite sum from one that is no number.
  Value plain_sum_;
  double sum_ = 0;
  double excess_ = 0;
  Value min_;
  Value max_;
};

}  // namespace troupe::painless
