// The methods of `List`.

#include "search/script/library/collections/collections.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

/// The argument, if any, is what to copy, or a capacity, which no script can see.
Value new_list(const Call& c) {
  const Value list = make_list(c.heap());
  if (c.size() == 1 && c[0].type != Type::int32) add_all(list.as<List>(), c.collection(0), c.meter());
  return list;
}

Value place_of(const Call& c, bool last) {
  const Sequence& list = c.sequence(0);
  const auto size = static_cast<std::int64_t>(list.size());
  for (std::int64_t step = 0; step < size; ++step) {
    const std::int64_t place = last ? size - 1 - step : step;
    if (equals(c[1], list.at(place), c.meter())) return Value::of_int(place);
  }
  return Value::of_int(-1);
}

Sequence& resized_list(const Call& c) {
  Sequence& list = changing_list(c);
  if (&list.java_class() == &list_view_class) fail_unsupported(list);
  return list;
}

void insert_at(const Call& c, Sequence& list, std::span<const Value> added) {
  list.insert(checked_index(c.integer(1), list.size() + 1, list.index_exception()), added, c.meter());
}

Value remove_at(const Call& c) {
  Sequence& list = resized_list(c);
  const Value removed = list.at(c.integer(1));
  list.erase(c.integer(1), c.integer(1) + 1, c.meter());
  return removed;
}

Value replace_each(const Call& c) {
  Sequence& list = changing_list(c);
  const Value function = c.function(1);
  const Position start{list.changes()};
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(list.size()); ++i) {
    const Value item = c.machine.invoke(function, {list.at(i)});
    list.check_unchanged(start);
    list.replace(i, item);
  }
  list.count_reordering();
  return {};
}

constexpr Builtin list_table[] = {
    {"new ArrayList/0|new ArrayList/1", no_receiver, new_list},
    {"clone/0", types(Type::list), new_list},
    // The heap frees nothing, and no script can see a list's capacity.
    {"trimToSize/0", types(Type::list), [](const Call& c) { return c.sequence(0).count_reordering(), Value{}; }},

    {"getLength/0", sequence_types, [](const Call& c) { return Value::of_int(c[0].as<Sequence>().size()); },
     Type::int32},
    {"get/1", sequence_types, [](const Call& c) { return c[0].as<Sequence>().at(c.integer(1)); }},
    {"indexOf/1", sequence_types, [](const Call& c) { return place_of(c, false); }, Type::int32},
    {"lastIndexOf/1", sequence_types, [](const Call& c) { return place_of(c, true); }, Type::int32},

    {"set/2", sequence_types, [](const Call& c) { return changing_list(c).replace(c.integer(1), c[2]); }},
    {"add/2", sequence_types,
     [](const Call& c) { return insert_at(c, resized_list(c), c.arguments.last(1)), Value{}; }},
    {"addAll/2", sequence_types,
     [](const Call& c) {
       const std::vector<Value> added = c.collection(2).snapshot(c.meter());
       insert_at(c, changing_list(c), added);
       return Value::of_bool(!added.empty());
     },
     Type::boolean},
    {"remove/1", sequence_types, remove_at},
    {"replaceAll/1", sequence_types, replace_each},
    {"sort/1", sequence_types, sort_list},
};

}  // namespace

void add_lists(Package& package) {
  package.tables.emplace_back(list_table);
  package.classes.push_back(&array_list_class);
}

Sequence& changing_list(const Call& call, std::size_t index) {
  Sequence& list = call.sequence(index);
  changing(call, index);
  return list;
}

void replace_items(Sequence& list, std::span<const Value> items, Meter& meter) {
  meter.spend(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) list.replace(static_cast<std::int64_t>(i), items[i]);
}

Value sort_list(const Call& call) {
  Sequence& list = changing_list(call);
  const Position start{list.changes()};
  // A comparator may change the list, so a copy is sorted.
  const Meter::Copy copy(call.meter(), list.size());
  std::vector<Value> items = list.snapshot(call.meter());
  sort_values(items, Order::of(call, 1));
  list.check_unchanged(start);
  if (items.size() > 1) replace_items(list, items, call.meter());
  list.count_reordering();
  return {};
}

}  // namespace troupe::painless
