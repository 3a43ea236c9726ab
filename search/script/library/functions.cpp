#include "search/script/library/functions.hpp"

#include <algorithm>

#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

/// Takes the run at the start, and inserts the rest. Java sorts few values with these very comparisons, so even a
/// comparator that never gives 0 puts them in the same order.
void sort_few(std::span<Value> values, const Order& order) {
  const bool descends = order(values[1], values[0]) < 0;
  std::size_t sorted = 2;
  while (sorted < values.size() && (order(values[sorted], values[sorted - 1]) < 0) == descends) ++sorted;
  if (descends) std::ranges::reverse(values.first(sorted));
  for (; sorted < values.size(); ++sorted) {
    std::size_t low = 0;
    for (std::size_t high = sorted; low < high;) {
      const std::size_t middle = (low + high) / 2;
      order(values[sorted], values[middle]) < 0 ? high = middle : low = middle + 1;
    }
    std::rotate(&values[low], &values[sorted], &values[sorted] + 1);
  }
}

}  // namespace

const FunctionType& comparator_type() {
  static const FunctionType& type = *find_function_type("Comparator");
  return type;
}

Order Order::of(const Call& call, std::size_t index) {
  static const Class& comparator_class = *find_class("Comparator");
  return {call.machine, index < call.size() ? comparator_class.take(call[index], false) : Value{}};
}

Order Order::required(const Call& call, std::size_t index) {
  call.function(index);
  return of(call, index);
}

int Order::operator()(Value a, Value b) const {
  machine.meter.spend(2 + a.size / 16);
  return comparator.is_null() ? compare_to(a, b) : static_cast<int>(machine.invoke(comparator, {a, b}).bits);
}

Value Order::reversed(const Call& call) const {
  return make_function(call, comparator_type(),
                       [order = *this](Arguments pair) { return Value::of_int(order(pair[1], pair[0])); });
}

Value Order::extreme(Value a, Value b, bool greatest) const {
  const int sign = (*this)(a, b);
  return (greatest ? sign >= 0 : sign <= 0) ? a : b;
}

void sort_values(std::span<Value> values, const Order& order) {
  constexpr std::size_t fewest_merged = 32;
  if (values.size() < 2) return;
  if (values.size() < fewest_merged) return sort_few(values, order);
  const auto middle = values.begin() + values.size() / 2;
  sort_values({values.begin(), middle}, order);
  sort_values({middle, values.end()}, order);
  const Meter::Copy copy(order.machine.meter, values.size());
  std::vector<Value> merged(values.size());
  std::merge(values.begin(), middle, middle, values.end(), merged.begin(),
             [&](Value a, Value b) { return order(a, b) < 0; });
  std::ranges::copy(merged, values.begin());
}

}  // namespace troupe::painless
