// `Comparator`.

#include "search/script/library/streams/stream.hpp"

namespace troupe::painless {
namespace {

template <class Compare>
Value make_comparator(const Call& c, Compare compare) {
  return make_function(c, comparator_type(),
                       [compare](Arguments pair) { return Value::of_int(compare(pair[0], pair[1])); });
}

/// By the `key` that the function at `index` gives, in the order of the argument after it, if there is one.
Value comparing_keys(const Call& c, std::size_t index, Type key) {
  const Value function = c.function(index);
  const Order order = index + 1 < c.size() ? Order::required(c, index + 1) : Order{c.machine, {}};
  return make_comparator(c, [=](Value a, Value b) {
    const Value first = convert(order.machine.invoke(function, {a}), key);
    return order(first, convert(order.machine.invoke(function, {b}), key));
  });
}

template <Type key>
Value comparing_by(const Call& c) {
  return comparing_keys(c, 0, key);
}

/// The receiver, and where that sees no difference, `second`.
Value followed_by(const Call& c, Order second) {
  return make_comparator(c, [first = Order::of(c, 0), second](Value a, Value b) {
    const int sign = first(a, b);
    return sign != 0 ? sign : second(a, b);
  });
}

template <Type key>
Value then_comparing_by(const Call& c) {
  return followed_by(c, {c.machine, comparing_keys(c, 1, key)});
}

/// Without a comparator, all other values are equal.
template <int null_sign>
Value placing_nulls(const Call& c) {
  return make_comparator(c, [order = Order::of(c, 0)](Value a, Value b) {
    if (a.is_null() || b.is_null()) return a.is_null() == b.is_null() ? 0 : a.is_null() ? null_sign : -null_sign;
    return order.comparator.is_null() ? 0 : order(a, b);
  });
}

Value reversed_comparator(const Call& c) { return Order::of(c, 0).reversed(c); }

constexpr Builtin comparator_table[] = {
    {"Comparator.naturalOrder/0", no_receiver, [](const Call& c) { return make_comparator(c, Order::of(c, 0)); }},
    {"Comparator.reverseOrder/0|Collections.reverseOrder/0|Collections.reverseOrder/1", no_receiver,
     reversed_comparator},
    {"Comparator.comparing/1|Comparator.comparing/2", no_receiver, comparing_by<Type::def>},
    {"Comparator.comparingInt/1", no_receiver, comparing_by<Type::int32>},
    {"Comparator.comparingLong/1", no_receiver, comparing_by<Type::int64>},
    {"Comparator.comparingDouble/1", no_receiver, comparing_by<Type::float64>},
    {"Comparator.nullsFirst/1", no_receiver, placing_nulls<-1>},
    {"Comparator.nullsLast/1", no_receiver, placing_nulls<1>},

    {"reversed/0", "Comparator", reversed_comparator},
    {"thenComparing/1", "Comparator", [](const Call& c) { return followed_by(c, Order::required(c, 1)); }},
    {"thenComparing/2", "Comparator", then_comparing_by<Type::def>},
    {"thenComparingInt/1", "Comparator", then_comparing_by<Type::int32>},
    {"thenComparingLong/1", "Comparator", then_comparing_by<Type::int64>},
    {"thenComparingDouble/1", "Comparator", then_comparing_by<Type::float64>},
};

}  // namespace

void add_comparators(Package& package) { package.tables.emplace_back(comparator_table); }

}  // namespace troupe::painless
