#include "search/script/library/streams/statistics.hpp"

#include <cmath>

#include "search/script/library/numbers/digits.hpp"
#include "search/script/library/streams/stream.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass int_summary_class{"java.util.IntSummaryStatistics", ""};
constexpr ObjectClass long_summary_class{"java.util.LongSummaryStatistics", ""};
constexpr ObjectClass double_summary_class{"java.util.DoubleSummaryStatistics", ""};
constexpr const char* summaries = "IntSummaryStatistics LongSummaryStatistics DoubleSummaryStatistics";

/// An integer as it is, and a `double` as Java's "%f".
std::string statistic_text(Value number, Meter& meter) {
  if (!is_real(number.type) || !std::isfinite(number.real())) return to_text(number, meter);
  constexpr std::int64_t places = 6;
  Digits digits = Digits::parse(to_text(number, meter));
  digits.round(digits.point + places, Rounding::half_up);
  return fmt::format("{}{}.{}", digits.negative ? "-" : "",
                     digits.slice(std::min<std::int64_t>(0, digits.point - 1), digits.point),
                     digits.slice(digits.point, digits.point + places));
}

template <Type element>
Value new_summary(const Call& c) {
  return make_object<Summary>(c.heap(), element);
}

template <Value (Summary::*statistic)() const>
Value statistic_of(const Call& c) {
  return (c[0].as<Summary>().*statistic)();
}

constexpr Builtin summary_table[] = {
    {"new IntSummaryStatistics/0", no_receiver, new_summary<Type::int32>},
    {"new LongSummaryStatistics/0", no_receiver, new_summary<Type::int64>},
    {"new DoubleSummaryStatistics/0", no_receiver, new_summary<Type::float64>},
    {"accept/1", summaries, [](const Call& c) { return c[0].as<Summary>().add(c[1]), Value{}; }},
    {"combine/1", summaries, [](const Call& c) { return c[0].as<Summary>().combine(c.object<Summary>(1)), Value{}; }},
    {"getCount/0", summaries, statistic_of<&Summary::count>, Type::int64},
    {"getSum/0", summaries, statistic_of<&Summary::sum>},
    {"getAverage/0", summaries, statistic_of<&Summary::average>, Type::float64},
    {"getMin/0", summaries, statistic_of<&Summary::min>},
    {"getMax/0", summaries, statistic_of<&Summary::max>},
};

}  // namespace

void add_statistics(Package& package) {
  package.tables.emplace_back(summary_table);
  package.classes.insert(package.classes.end(), {&int_summary_class, &long_summary_class, &double_summary_class});
}

Summary::Summary(Type element)
    : plain_sum_(Value::of_bits(std::max(element, Type::int64), 0)),
      min_(cast_number(Value::of_double(HUGE_VAL), element)),
      max_(cast_number(Value::of_double(-HUGE_VAL), element)) {}

const ObjectClass& Summary::java_class() const {
  return min_.type == Type::int32   ? int_summary_class
         : min_.type == Type::int64 ? long_summary_class
                                    : double_summary_class;
}

std::string Summary::to_text(Meter& meter) const {
  const auto text = [&](Value number) { return statistic_text(number, meter); };
  return fmt::format("{}{{count={}, sum={}, min={}, average={}, max={}}}", java_class().spelling(), count_, text(sum()),
                     text(min_), text(average()), text(max_));
}

void Summary::add(Value number) {
  number = convert(number, min_.type);
  ++count_;
  plain_sum_ = calculate(Op::add, plain_sum_, number);
  if (is_real(number.type)) add_compensated(number.real());
  extend(number, number);
}

void Summary::combine(const Summary& other) {
  if (other.min_.type != min_.type) fail_cast(object_value(other), java_class().name);
  count_ = integer_result(Op::add, count_, other.count_, true);
  plain_sum_ = calculate(Op::add, plain_sum_, other.plain_sum_);
  add_compensated(other.sum_);
  add_compensated(-other.excess_);
  extend(other.min_, other.max_);
}

void Summary::add_compensated(double number) {
  const double corrected = number - excess_;
  const double sum = sum_ + corrected;
  excess_ = (sum - sum_) - corrected;
  sum_ = sum;
}

void Summary::extend(Value least, Value greatest) {
  // NaN is the greatest in the natural order, and is also the minimum of any numbers that it is among.
  const auto is_nan = [](Value number) { return is_real(number.type) && std::isnan(number.real()); };
  if (!is_nan(min_) && (is_nan(least) || painless::compare_to(least, min_) < 0)) min_ = least;
  if (painless::compare_to(greatest, max_) > 0) max_ = greatest;
}

Value Summary::sum() const {
  if (!is_real(plain_sum_.type)) return plain_sum_;
  const double sum = sum_ - excess_;
  return std::isnan(sum) && std::isinf(plain_sum_.real()) ? plain_sum_ : Value::of_double(sum);
}

Value Summary::average() const {
  return Value::of_double(count_ > 0 ? sum().widened() / static_cast<double>(count_) : 0);
}

}  // namespace troupe::painless
