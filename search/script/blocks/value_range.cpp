#include "search/script/blocks/value_range.hpp"

namespace troupe::painless {
namespace {

ValueRange comparison_range(Op op, ValueRange a, ValueRange b) {
  constexpr ValueRange either{0, 1};
  if (!a.known() || !b.known()) return either;
  const bool apart = a.high < b.low || b.high < a.low;
  if (is_equality(op) && !apart && !(a.low == a.high && b.is(a.low))) return either;
  return range_by_corners(a, b, [op](double x, double y) { return comparison_result(op, x, y) ? 1.0 : 0.0; });
}

}  // namespace

ValueRange binary_range(Op op, Type type, ValueRange a, ValueRange b) {
  if (is_comparison(op)) return comparison_range(op, a, b);
  if (op > Op::divide || (op == Op::divide && b.low <= 0 && b.high >= 0)) return {};
  const ValueRange range = range_by_corners(a, b, [op](double x, double y) { return real_result(op, x, y); });
  return is_real(type) ? range : cast_range(type, {std::floor(range.low), std::ceil(range.high)});
}

ValueRange cast_range(Type type, ValueRange a) {
  if (type == Type::float32) return {static_cast<float>(a.low), static_cast<float>(a.high)};
  if (type == Type::float64) return a;
  const double limit = type == Type::int32 ? 0x1p31 : 0x1p53;
  return a.low > -limit && a.high < limit ? ValueRange{std::trunc(a.low), std::trunc(a.high)} : ValueRange{};
}

ValueRange select_range(ValueRange condition, ValueRange yes, ValueRange no) {
  if (condition.is(1) || condition.is(0)) return condition.is(1) ? yes : no;
  if (!yes.known() || !no.known()) return {};
  return {std::min(yes.low, no.low), std::max(yes.high, no.high)};
}

}  // namespace troupe::painless
