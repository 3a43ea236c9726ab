// The operations that read a stream.

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/streams/statistics.hpp"
#include "search/script/library/streams/stream.hpp"

namespace troupe::painless {
namespace {

class StreamIterator final : public Iterator {
 public:
  explicit StreamIterator(Stream& stream) : stream_(stream) {}

  bool has_next() override {
    if (!ahead_) ahead_ = stream_.next();
    return ahead_.has_value();
  }
  Value next(Meter& /*meter*/) override {
    if (!has_next()) fail_no_element();
    return std::exchange(ahead_, std::nullopt).value_or(Value{});
  }

 private:
  Stream& stream_;
  std::optional<Value> ahead_;
};

/// An `Optional` cannot hold null.
Value optional_item(const Call& c, std::optional<Value> item) {
  if (item && item->is_null()) fail_cast(*item, "the value of an Optional");
  return make_optional(c.heap(), c[0].as<Stream>().element, item.value_or(Value{}));
}

bool any_matches(const Call& c, bool wanted) {
  c.function(1);
  for (Stream& stream = claimed(c); const auto item = stream.next();) {
    if (c.test(1, *item) == wanted) return true;
  }
  return false;
}

Value counted_items(const Call& c) {
  Stream& stream = claimed(c);
  if (const auto size = stream.known_size()) return Value::of_long(*size);
  std::int64_t count = 0;
  while (stream.next()) ++count;
  return Value::of_long(count);
}

/// The arguments are a function, or a start and a function, which a combiner for parallel streams may follow.
Value reduced_items(const Call& c) {
  const bool has_start = c.size() > 2;
  const Value function = c.function(has_start ? 2 : 1);
  Stream& stream = claimed(c);
  std::optional<Value> result;
  if (has_start) result = convert(c[1], stream.element);
  while (const auto item = stream.next()) {
    result = result ? convert(c.machine.invoke(function, {*result, *item}), stream.element) : *item;
  }
  return has_start ? result.value_or(Value{}) : optional_item(c, result);
}

template <bool greatest>
Value extreme_of_stream(const Call& c) {
  const Order order = Order::required(c, 1);
  std::optional<Value> best;
  for (Stream& stream = claimed(c); const auto item = stream.next();) {
    best = best ? order.extreme(*best, *item, greatest) : *item;
  }
  return optional_item(c, best);
}

/// The argument, if any, makes an array of a given length.
Value array_of_stream(const Call& c) {
  Stream& stream = claimed(c);
  auto& items = make_array(c.heap(), stream.element).as<List>();
  while (const auto item = stream.next()) items.items.push_back(*item);
  if (c.size() == 1) return items.value();
  const Value array = c.invoke(1, {Value::of_int(items.size())});
  if (as_sequence(array).size() != items.size()) fail(misuse, "the array has another length");
  replace_items(as_sequence(array), items.items, c.meter());
  return array;
}

Summary summary_of(const Call& c) {
  Stream& stream = claimed(c);
  Summary summary(stream.element);
  while (const auto item = stream.next()) summary.add(*item);
  return summary;
}

Value stream_sum(const Call& c) { return cast_number(summary_of(c).sum(), c[0].as<Stream>().element); }

template <Value (Summary::*statistic)() const>
Value optional_statistic(const Call& c) {
  const Summary summary = summary_of(c);
  const Value value = (summary.*statistic)();
  return make_optional(c.heap(), value.type, summary.count().bits == 0 ? Value{} : value);
}

constexpr Builtin stream_end_table[] = {
    {"forEach/1|forEachOrdered/1", any_stream,
     [](const Call& c) {
       c.function(1);
       for (Stream& stream = claimed(c); const auto item = stream.next();) c.invoke(1, {*item});
       return Value{};
     }},
    {"anyMatch/1", any_stream, [](const Call& c) { return Value::of_bool(any_matches(c, true)); }, Type::boolean},
    {"allMatch/1", any_stream, [](const Call& c) { return Value::of_bool(!any_matches(c, false)); }, Type::boolean},
    {"noneMatch/1", any_stream, [](const Call& c) { return Value::of_bool(!any_matches(c, true)); }, Type::boolean},
    {"findFirst/0|findAny/0", any_stream, [](const Call& c) { return optional_item(c, claimed(c).next()); }},
    {"count/0", any_stream, counted_items, Type::int64},
    {"reduce/1|reduce/2", any_stream, reduced_items},
    {"reduce/3", "Stream", reduced_items},
    {"min/1", "Stream", extreme_of_stream<false>},
    {"max/1", "Stream", extreme_of_stream<true>},
    {"toArray/0", any_stream, array_of_stream},
    {"toArray/1", "Stream", array_of_stream},
    {"iterator/0", any_stream, [](const Call& c) { return make_object<StreamIterator>(c.heap(), claimed(c)); }},
    // The last argument only combines the parts of a parallel stream.
    {"collect/3", any_stream,
     [](const Call& c) {
       const Value target = c.invoke(1, {});
       for (Stream& stream = claimed(c); const auto item = stream.next();) c.invoke(2, {target, *item});
       return target;
     }},

    {"sum/0", "IntStream", stream_sum, Type::int32},
    returning("OptionalInt", {"min/0", "IntStream", optional_statistic<&Summary::min>}),
    returning("OptionalInt", {"max/0", "IntStream", optional_statistic<&Summary::max>}),
    {"sum/0", "LongStream", stream_sum, Type::int64},
    returning("OptionalLong", {"min/0", "LongStream", optional_statistic<&Summary::min>}),
    returning("OptionalLong", {"max/0", "LongStream", optional_statistic<&Summary::max>}),
    {"sum/0", "DoubleStream", stream_sum, Type::float64},
    returning("OptionalDouble", {"min/0", "DoubleStream", optional_statistic<&Summary::min>}),
    returning("OptionalDouble", {"max/0", "DoubleStream", optional_statistic<&Summary::max>}),
    returning("OptionalDouble", {"average/0", number_streams, optional_statistic<&Summary::average>}),
    {"summaryStatistics/0", number_streams,
     [](const Call& c) { return make_object<Summary>(c.heap(), summary_of(c)); }},
};

}  // namespace

void add_stream_ends(Package& package) { package.tables.emplace_back(stream_end_table); }

}  // namespace troupe::painless
