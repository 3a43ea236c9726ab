// The operations that turn a stream into another.

#include <algorithm>

#include "search/script/library/collections/map_views.hpp"
#include "search/script/library/streams/stream.hpp"

namespace troupe::painless {
namespace {

using Pulled = std::optional<Value>;

/// One item for each of the receiver's: what `change` makes of it.
template <class Change>
Value changed_stream(const Call& c, Type element, Change change) {
  Stream& source = claimed(c);
  return make_stream(
      c, element,
      [&source, element, change]() -> Pulled {
        const Pulled item = source.next();
        return item ? Pulled(convert(change(*item), element)) : std::nullopt;
      },
      [&source] { return source.known_size(); });
}

Value mapped_stream(const Call& c, Type element) {
  return changed_stream(c, element, [&machine = c.machine, function = c.function(1)](Value item) {
    return machine.invoke(function, {item});
  });
}

template <Type element>
Value converted_stream(const Call& c) {
  return changed_stream(c, element, [](Value item) { return item; });
}

Value peeked_stream(const Call& c) {
  return changed_stream(c, c[0].as<Stream>().element, [&machine = c.machine, action = c.function(1)](Value item) {
    machine.invoke(action, {item});
    return item;
  });
}

template <class Keep>
Value kept_stream(const Call& c, Keep keep) {
  Stream& source = claimed(c);
  return make_stream(c, source.element, [&source, keep] {
    Pulled item = source.next();
    while (item && !keep(*item)) item = source.next();
    return item;
  });
}

Value filtered_stream(const Call& c) {
  return kept_stream(c, [&machine = c.machine, test = c.function(1)](Value item) {
    return convert(machine.invoke(test, {item}), Type::boolean).bits != 0;
  });
}

Value distinct_stream(const Call& c) {
  return kept_stream(
      c, [&seen = make_hash_set(c.heap()), &meter = c.meter()](Value item) { return seen.add(item, meter); });
}

Value flattened_stream(const Call& c, Type element) {
  const Value function = c.function(1);
  Stream& source = claimed(c);
  Stream* part = nullptr;
  return make_stream(c, element, [&source, &machine = c.machine, function, element, part]() mutable -> Pulled {
    while (true) {
      if (const Pulled item = part == nullptr ? std::nullopt : part->next()) return item;
      part = nullptr;
      const Pulled outer = source.next();
      if (!outer) return std::nullopt;
      const Value made = machine.invoke(function, {*outer});
      if (made.is_null()) continue;
      auto* stream = object_if<Stream>(made);
      if (stream == nullptr || stream->element != element) fail_cast(made, "a stream of the same kind");
      part = &stream->claim();
    }
  });
}

Value sorted_stream(const Call& c) {
  const Order order = c.size() == 1 ? Order::of(c, 1) : Order::required(c, 1);
  Stream& source = claimed(c);
  return make_stream(
      c, source.element,
      [&source, order, sorted = static_cast<const List*>(nullptr), next = std::size_t{0}]() mutable -> Pulled {
        if (sorted == nullptr) {
          auto& list = make_list(order.machine.heap).as<List>();
          while (const Pulled item = source.next()) list.items.push_back(*item);
          sort_values(list.items, order);
          sorted = &list;
        }
        return next < sorted->size() ? Pulled(sorted->items[next++]) : std::nullopt;
      },
      [&source] { return source.known_size(); });
}

template <bool skips>
Value sliced_stream(const Call& c) {
  const std::int64_t count = c.wide(1);
  if (count < 0) throw illegal_argument("{}", count);
  if (skips && count == 0) return c[0];
  Stream& source = claimed(c);
  return make_stream(
      c, source.element,
      [&source, left = count]() mutable -> Pulled {
        while (skips && left > 0) left = source.next() ? left - 1 : 0;
        if (!skips && left == 0) return std::nullopt;
        if (!skips) --left;
        return source.next();
      },
      [&source, count]() -> std::optional<std::int64_t> {
        const auto size = source.known_size();
        if (!size) return std::nullopt;
        return skips ? *size - std::min(*size, count) : std::min(*size, count);
      });
}

constexpr Builtin stream_step_table[] = {
    returning("this", {"map/1", any_stream, [](const Call& c) { return mapped_stream(c, c[0].as<Stream>().element); }}),
    {"mapToObj/1", number_streams, [](const Call& c) { return mapped_stream(c, Type::def); }},
    returning("IntStream", {"mapToInt/1", "Stream LongStream DoubleStream",
                            [](const Call& c) { return mapped_stream(c, Type::int32); }}),
    returning("LongStream", {"mapToLong/1", "Stream IntStream DoubleStream",
                             [](const Call& c) { return mapped_stream(c, Type::int64); }}),
    returning("DoubleStream", {"mapToDouble/1", "Stream IntStream LongStream",
                               [](const Call& c) { return mapped_stream(c, Type::float64); }}),
    {"boxed/0", number_streams, converted_stream<Type::def>},
    returning("LongStream", {"asLongStream/0", "IntStream", converted_stream<Type::int64>}),
    returning("DoubleStream", {"asDoubleStream/0", "IntStream LongStream", converted_stream<Type::float64>}),
    returning("this",
              {"flatMap/1", any_stream, [](const Call& c) { return flattened_stream(c, c[0].as<Stream>().element); }}),
    returning("IntStream",
              {"flatMapToInt/1", "Stream", [](const Call& c) { return flattened_stream(c, Type::int32); }}),
    returning("LongStream",
              {"flatMapToLong/1", "Stream", [](const Call& c) { return flattened_stream(c, Type::int64); }}),
    returning("DoubleStream",
              {"flatMapToDouble/1", "Stream", [](const Call& c) { return flattened_stream(c, Type::float64); }}),
    returning("this", {"peek/1", any_stream, peeked_stream}),
    returning("this", {"filter/1", any_stream, filtered_stream}),
    returning("this", {"distinct/0", any_stream, distinct_stream}),
    returning("this", {"sorted/0", any_stream, sorted_stream}),
    {"sorted/1", "Stream", sorted_stream},
    returning("this", {"limit/1", any_stream, sliced_stream<false>}),
    returning("this", {"skip/1", any_stream, sliced_stream<true>}),
    // No stream of a script is parallel, and one that is sequential keeps its order anyway.
    {"sequential/0|unordered/0", any_stream, [](const Call& c) { return c[0]; }},
    {"isParallel/0", any_stream, [](const Call&) { return Value::of_bool(false); }, Type::boolean},
};

}  // namespace

void add_stream_steps(Package& package) { package.tables.emplace_back(stream_step_table); }

}  // namespace troupe::painless
