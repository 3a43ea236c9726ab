// Where streams come from.

#include "search/script/library/streams/stream.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass stream_class{Stream::java_name, "BaseStream"};
constexpr ObjectClass int_stream_class{"java.util.stream.IntStream", "BaseStream"};
constexpr ObjectClass long_stream_class{"java.util.stream.LongStream", "BaseStream"};
constexpr ObjectClass double_stream_class{"java.util.stream.DoubleStream", "BaseStream"};

/// It reads the collection as that is when the first item is pulled.
Value stream_over(const Call& c, const Collection& items, Type element) {
  return make_stream(
      c, element,
      [&items, element, &meter = c.meter(), position = std::optional<Position>()]() mutable -> std::optional<Value> {
        if (!position) position = items.begin(meter);
        items.check_unchanged(*position);
        if (!items.has_next(*position)) return std::nullopt;
        return convert(items.next(*position, meter), element);
      },
      [&items] { return static_cast<std::int64_t>(items.size()); });
}

/// Of the array that is the argument, or of nothing.
template <Type element>
Value stream_of_array(const Call& c) {
  return stream_over(c, c.size() == 0 ? make_list(c.heap()).as<List>() : c.object<List>(0, Type::list), element);
}

template <Type element, bool closed>
Value range_stream(const Call& c) {
  const std::int64_t from = convert(c[0], element).bits;
  const std::int64_t to = convert(c[1], element).bits;
  const bool empty = closed ? from > to : from >= to;
  const std::int64_t last = closed || empty ? to : to - 1;
  return make_stream(
      c, element,
      [next = from, last, done = empty]() mutable -> std::optional<Value> {
        if (done) return std::nullopt;
        done = next == last;
        return Value::of_bits(element, done ? next : next++);
      },
      [=]() -> std::optional<std::int64_t> {
        const std::uint64_t span = static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(from);
        return empty ? 0 : span < INT64_MAX ? std::optional(static_cast<std::int64_t>(span + 1)) : std::nullopt;
      });
}

template <Type element>
Value concatenated(const Call& c) {
  for (const std::size_t i : {0, 1}) {
    if (c.object<Stream>(i).element != element) fail_cast(c[i], "a stream of the same kind");
  }
  Stream& first = c[0].as<Stream>().claim();
  Stream& second = c[1].as<Stream>().claim();
  return make_stream(
      c, element,
      [&first, &second, in_first = true]() mutable {
        const std::optional<Value> item = in_first ? first.next() : std::nullopt;
        in_first = item.has_value();
        return in_first ? item : second.next();
      },
      [&first, &second]() -> std::optional<std::int64_t> {
        const auto a = first.known_size();
        const auto b = second.known_size();
        return a && b && *a <= INT64_MAX - *b ? std::optional(*a + *b) : std::nullopt;
      });
}

constexpr Builtin stream_source_table[] = {
    {"stream/0", collection_types, [](const Call& c) { return stream_over(c, c.collection(0), Type::def); }},
    {"Arrays.stream/1", no_receiver,
     [](const Call& c) {
       const auto& array = c.object<List>(0, Type::list);
       return stream_over(c, array,
                          is_number(array.element) && array.element >= Type::int32 && array.element != Type::float32
                              ? array.element
                              : Type::def);
     }},
    {"Stream.of/1|Stream.empty/0", no_receiver, stream_of_array<Type::def>},
    returning("IntStream", {"IntStream.of/1|IntStream.empty/0", no_receiver, stream_of_array<Type::int32>}),
    returning("LongStream", {"LongStream.of/1|LongStream.empty/0", no_receiver, stream_of_array<Type::int64>}),
    returning("DoubleStream", {"DoubleStream.of/1|DoubleStream.empty/0", no_receiver, stream_of_array<Type::float64>}),
    {"Stream.concat/2", no_receiver, concatenated<Type::def>},
    returning("IntStream", {"IntStream.concat/2", no_receiver, concatenated<Type::int32>}),
    returning("LongStream", {"LongStream.concat/2", no_receiver, concatenated<Type::int64>}),
    returning("DoubleStream", {"DoubleStream.concat/2", no_receiver, concatenated<Type::float64>}),
    returning("IntStream", {"IntStream.range/2", no_receiver, range_stream<Type::int32, false>}),
    returning("IntStream", {"IntStream.rangeClosed/2", no_receiver, range_stream<Type::int32, true>}),
    returning("LongStream", {"LongStream.range/2", no_receiver, range_stream<Type::int64, false>}),
    returning("LongStream", {"LongStream.rangeClosed/2", no_receiver, range_stream<Type::int64, true>}),
};

}  // namespace

void add_stream_sources(Package& package) {
  package.tables.emplace_back(stream_source_table);
  package.classes.insert(package.classes.end(),
                         {&stream_class, &int_stream_class, &long_stream_class, &double_stream_class});
}

const ObjectClass& Stream::java_class() const {
  if (element == Type::def) return stream_class;
  return element == Type::int32 ? int_stream_class : element == Type::int64 ? long_stream_class : double_stream_class;
}

Stream& Stream::claim() {
  if (std::exchange(claimed_, true)) fail(misuse, "stream has already been operated upon or closed");
  return *this;
}

}  // namespace troupe::painless
