// `Collectors`. A collector makes a `Gathering` for each stream or group that it collects.

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/collections/map_views.hpp"
#include "search/script/library/streams/statistics.hpp"
#include "search/script/library/streams/stream.hpp"
#include "search/script/library/tools/string_joiner.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass collector_class{"java.util.stream.Collector", ""};

/// The items of one stream or group so far. No script sees it.
class Gathering {
 public:
  virtual void add(Value item) = 0;
  virtual Value finish() = 0;

 protected:
  ~Gathering() = default;
};

class Collector : public Object {
 public:
  static constexpr std::string_view java_name = collector_class.name;

  const ObjectClass& java_class() const override { return collector_class; }
  virtual Gathering& start() const = 0;

 protected:
  ~Collector() = default;
};

/// `start()` gives a state, `add(state, item)` changes it, and `finish(state)` gives the result. None may own memory.
template <class Start, class Add, class Finish>
class Parts final : public Collector {
 public:
  Parts(Machine& machine, Start start, Add add, Finish finish)
      : machine_(machine), start_(start), add_(add), finish_(finish) {}

  Gathering& start() const override {
    const Meter::Level level(machine_.meter);
    return machine_.heap.template make<Running>(Type::object, *this).template as<Running>();
  }

 private:
  class Running final : public Gathering {
   public:
    explicit Running(const Parts& parts) : parts_(parts), state_(parts.start_()) {}
    void add(Value item) override {
      const Meter::Level level(parts_.machine_.meter);
      parts_.add_(state_, item);
    }
    Value finish() override {
      const Meter::Level level(parts_.machine_.meter);
      return parts_.finish_(state_);
    }

   private:
    const Parts& parts_;
    std::invoke_result_t<Start> state_;
  };

  Machine& machine_;
  Start start_;
  Add add_;
  Finish finish_;
};

template <class Start, class Add, class Finish = std::identity>
Value make_collector(const Call& c, Start start, Add add, Finish finish = {}) {
  return make_object<Parts<Start, Add, Finish>>(c.heap(), c.machine, start, add, finish);
}

/// Calls the argument at `index`, also after the call has returned.
auto kept_function(const Call& c, std::size_t index) {
  return [&machine = c.machine, function = c[index]](auto... arguments) {
    return machine.invoke(function, {arguments...});
  };
}

template <class Make>
Value collecting_into(const Call& c, Make make) {
  return make_collector(c, make,
                        [&meter = c.meter()](Value items, Value item) { as_collection(items).add(item, meter); });
}

Value to_list_collector(const Call& c) {
  return collecting_into(c, [&heap = c.heap()] { return make_list(heap); });
}

/// Makes maps by the supplier at `index`, or if that is 0, `HashMap`s.
auto map_maker(const Call& c, std::size_t index) {
  return [&heap = c.heap(), index, supplier = kept_function(c, index)] {
    return index == 0 ? &make_map(heap) : &as_dictionary(supplier());
  };
}

Value to_map_collector(const Call& c) {
  const auto add = [&machine = c.machine, key_of = kept_function(c, 0), value_of = kept_function(c, 1),
                    merge = c.size() > 2 ? c.function(2) : Value{}](Dictionary* map, Value item) {
    const Value key = key_of(item);
    const Value value = value_of(item);
    if (!merge.is_null()) return void(merge_into(*map, key, value, merge, machine));
    if (value.is_null()) fail_cast(value, "a value of the map");
    const Value old = map->put(key, value, machine.meter);
    if (old.is_null()) return;
    const auto text = [&](Value part) { return to_text(part, machine.meter); };
    fail(misuse,
         fmt::format("Duplicate key {} (attempted merging values {} and {})", text(key), text(old), text(value)));
  };
  return make_collector(c, map_maker(c, c.size() == 4 ? 3 : 0), add, [](Dictionary* map) { return map->value(); });
}

/// The last argument, unless that is the first; then lists.
const Collector& downstream_of(const Call& c) {
  return c.size() == 1 ? to_list_collector(c).as<Collector>() : c.object<Collector>(c.size() - 1);
}

Value grouping_collector(const Call& c) {
  // The result holds each key from when it is met, which decides its place and which keys are one. Until the end, its
  // value is the number of its gathering.
  struct Groups {
    Dictionary* map;
    std::pmr::vector<Gathering*> gatherings;
  };
  const auto start = [&heap = c.heap(), make = map_maker(c, c.size() == 3 ? 1 : 0)] {
    return Groups{make(), std::pmr::vector<Gathering*>(&heap)};
  };
  static constexpr auto gathering_at = [](const Groups& groups, Value number) {
    return groups.gatherings[checked_index(convert(number, Type::int32).bits, groups.gatherings.size())];
  };
  const auto add = [&meter = c.meter(), key_of = kept_function(c, 0), &downstream = downstream_of(c)](Groups& groups,
                                                                                                      Value item) {
    const Value key = key_of(item);
    if (key.is_null()) fail(null_pointer_exception, "element cannot be mapped to a null key");
    groups.map->prepare_to_compute(meter);
    Value number = groups.map->get(key, meter);
    if (number.is_null()) {
      groups.gatherings.push_back(&downstream.start());
      groups.map->put_computed(key, number = Value::of_int(groups.gatherings.size() - 1), meter);
    }
    gathering_at(groups, number)->add(item);
  };
  return make_collector(c, start, add, [&meter = c.meter()](Groups& groups) {
    groups.map->each([&](MapNode& node) { groups.map->assign(node, gathering_at(groups, node.value)->finish()); },
                     meter);
    return groups.map->value();
  });
}

Value partitioning_collector(const Call& c) {
  using Sides = std::array<Gathering*, 2>;
  return make_collector(
      c,
      [&downstream = downstream_of(c)] {
        return Sides{&downstream.start(), &downstream.start()};
      },
      [test = kept_function(c, 0)](Sides& sides, Value item) {
        sides[convert(test(item), Type::boolean).bits]->add(item);
      },
      [&machine = c.machine](Sides& sides) {
        Map& map = make_map(machine.heap, Map::Order::insertion);
        for (const bool side : {false, true})
          map.put(Value::of_bool(side), sides[side ? 1 : 0]->finish(), machine.meter);
        return map.value();
      });
}

template <class Before, class After>
Value wrapping_collector(const Call& c, const Collector& inner, Before before, After after) {
  return make_collector(
      c, [&inner] { return &inner.start(); }, [before](Gathering* items, Value item) { items->add(before(item)); },
      [after](Gathering* items) { return after(items->finish()); });
}

Value joining_collector(const Call& c) {
  const StringJoiner& empty = StringJoiner::make(c);
  return make_collector(
      c, [&empty, &heap = c.heap()] { return &empty.copy(heap); },
      [&machine = c.machine](StringJoiner* joiner, Value item) {
        joiner->add({machine, {&item, 1}}, 0);
      },
      [&machine = c.machine](StringJoiner* joiner) { return machine.heap.copy(joiner->to_text(machine.meter)); });
}

/// `combine` takes two items; the result is an `Optional`.
template <class Combine>
Value optional_collector(const Call& c, Combine combine) {
  using Held = std::optional<Value>;
  return make_collector(
      c, [] { return Held(); }, [combine](Held& held, Value item) { held = held ? combine(*held, item) : item; },
      [&heap = c.heap()](const Held& held) { return make_optional(heap, Type::def, held.value_or(Value{})); });
}

template <bool greatest>
Value extreme_collector(const Call& c) {
  return optional_collector(
      c, [order = Order::required(c, 0)](Value a, Value b) { return order.extreme(a, b, greatest); });
}

/// The arguments are a start, perhaps a function for each item, and an operator.
Value reducing_collector(const Call& c) {
  return make_collector(
      c, [start = c[0]] { return start; },
      [maps = c.size() == 3, map = kept_function(c, 1), combine = kept_function(c, c.size() - 1)](
          Value& result, Value item) { result = combine(result, maps ? map(item) : item); });
}

enum class Statistic { sum, average, all };

template <Type element, Statistic statistic>
Value summary_collector(const Call& c) {
  return make_collector(
      c, [] { return Summary(element); },
      [number_of = kept_function(c, 0)](Summary& summary, Value item) { summary.add(number_of(item)); },
      [&heap = c.heap()](const Summary& summary) {
        if (statistic == Statistic::all) return make_object<Summary>(heap, summary);
        return statistic == Statistic::sum ? cast_number(summary.sum(), element) : summary.average();
      });
}

constexpr Builtin collector_table[] = {
    {"collect/1", "Stream",
     [](const Call& c) {
       Gathering& gathering = c.object<Collector>(1).start();
       for (Stream& stream = claimed(c); const auto item = stream.next();) gathering.add(*item);
       return gathering.finish();
     }},

    {"Collectors.toList/0", no_receiver, to_list_collector},
    {"Collectors.toSet/0", no_receiver,
     [](const Call& c) { return collecting_into(c, [&heap = c.heap()] { return make_hash_set(heap).value(); }); }},
    {"Collectors.toCollection/1", no_receiver, [](const Call& c) { return collecting_into(c, kept_function(c, 0)); }},
    {"Collectors.toMap/2|Collectors.toMap/3|Collectors.toMap/4", no_receiver, to_map_collector},
    {"Collectors.groupingBy/1|Collectors.groupingBy/2|Collectors.groupingBy/3", no_receiver, grouping_collector},
    {"Collectors.partitioningBy/1|Collectors.partitioningBy/2", no_receiver, partitioning_collector},
    {"Collectors.mapping/2", no_receiver,
     [](const Call& c) { return wrapping_collector(c, c.object<Collector>(1), kept_function(c, 0), std::identity()); }},
    {"Collectors.collectingAndThen/2", no_receiver,
     [](const Call& c) { return wrapping_collector(c, c.object<Collector>(0), std::identity(), kept_function(c, 1)); }},
    {"Collectors.joining/0|Collectors.joining/1|Collectors.joining/3", no_receiver, joining_collector},
    {"Collectors.counting/0", no_receiver,
     [](const Call& c) {
       return make_collector(
           c, [] { return Value::of_long(0); }, [](Value& count, Value) { ++count.bits; });
     }},
    {"Collectors.minBy/1", no_receiver, extreme_collector<false>},
    {"Collectors.maxBy/1", no_receiver, extreme_collector<true>},
    {"Collectors.reducing/1", no_receiver, [](const Call& c) { return optional_collector(c, kept_function(c, 0)); }},
    {"Collectors.reducing/2|Collectors.reducing/3", no_receiver, reducing_collector},

    {"Collectors.summingInt/1", no_receiver, summary_collector<Type::int32, Statistic::sum>},
    {"Collectors.summingLong/1", no_receiver, summary_collector<Type::int64, Statistic::sum>},
    {"Collectors.summingDouble/1", no_receiver, summary_collector<Type::float64, Statistic::sum>},
    {"Collectors.averagingInt/1", no_receiver, summary_collector<Type::int32, Statistic::average>},
    {"Collectors.averagingLong/1", no_receiver, summary_collector<Type::int64, Statistic::average>},
    {"Collectors.averagingDouble/1", no_receiver, summary_collector<Type::float64, Statistic::average>},
    {"Collectors.summarizingInt/1", no_receiver, summary_collector<Type::int32, Statistic::all>},
    {"Collectors.summarizingLong/1", no_receiver, summary_collector<Type::int64, Statistic::all>},
    {"Collectors.summarizingDouble/1", no_receiver, summary_collector<Type::float64, Statistic::all>},
};

}  // namespace

void add_collectors(Package& package) {
  package.tables.emplace_back(collector_table);
  package.classes.push_back(&collector_class);
}

}  // namespace troupe::painless
