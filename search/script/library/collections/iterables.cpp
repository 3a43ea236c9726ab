// What all collections have: the methods of `Collection` and `Iterable`, and those that Painless adds.

#include <algorithm>

#include "search/script/library/collections/collections.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

Value remove_all(const Call& c) {
  Collection& items = changing(c);
  const Collection& others = c.collection(1);
  // A set looks up the items of a smaller collection, which also decides whose idea of equality counts.
  if (c[0].type != Type::set || items.size() <= others.size()) {
    return Value::of_bool(items.remove_if([&](Value item) { return others.contains(item, c.meter()); }, c.meter()));
  }
  bool changed = false;
  others.each([&](Value item) { changed |= items.remove(item, c.meter()); }, c.meter());
  return Value::of_bool(changed);
}

Value retain_all(const Call& c) {
  Collection& items = changing(c);
  const Collection& others = c.collection(1);
  return Value::of_bool(items.remove_if([&](Value item) { return !others.contains(item, c.meter()); }, c.meter()));
}

Value to_array(const Call& c) {
  const std::vector<Value> items = c.collection(0).snapshot(c.meter());
  if (c.size() == 1) return make_array(c.heap(), Type::def, items);
  auto* array = &c.object<List>(1, Type::list);
  if (array->size() < items.size()) {
    array = &make_array(c.heap(), array->element).as<List>();
    array->items.resize(items.size());
  }
  replace_items(*array, items, c.meter());
  if (array->size() > items.size()) array->replace(static_cast<std::int64_t>(items.size()), {});
  return array->value();
}

/// Calls `visit` with each item and what the last argument, a function, makes of it.
void each_result(const Call& c, absl::FunctionRef<void(Value, Value)> visit) {
  c.collection(0).each([&](Value item) { visit(item, c.invoke(c.size() - 1, {item})); }, c.meter());
}

void for_each_item(const Call& c) {
  const Value action = c.function(1);
  const Position start{c.collection(0).changes()};
  c.collection(0).each([&](Value item) { c.machine.invoke(action, {item}); }, c.meter());
  c.collection(0).check_unchanged(start);
}

Value collect_results(const Call& c) {
  const Value target = c.size() == 3 ? c[1] : make_list(c.heap());
  each_result(c, [&](Value, Value result) { as_collection(target).add(result, c.meter()); });
  return target;
}

Value first_result(const Call& c) {
  Value result;
  c.collection(0).any([&](Value item) { return !(result = c.invoke(c.size() - 1, {item})).is_null(); }, c.meter());
  return result.is_null() && c.size() == 3 ? c[1] : result;
}

Value first_passing(const Call& c) {
  Value last;
  return c.collection(0).any([&](Value item) { return c.test(1, last = item); }, c.meter()) ? last : Value{};
}

/// The items that pass, and if `both`, a pair of those and the rest.
Value passing(const Call& c, bool both) {
  const std::array parts = {make_list(c.heap()), both ? make_list(c.heap()) : Value{}};
  c.collection(0).each(
      [&](Value item) {
        const Value part = parts[c.test(1, item) ? 0 : 1];
        if (!part.is_null()) part.as<List>().items.push_back(item);
      },
      c.meter());
  return both ? make_list(c.heap(), parts) : parts[0];
}

Value grouped(const Call& c) {
  Map& groups = make_map(c.heap(), Map::Order::insertion);
  each_result(c, [&](Value item, Value key) {
    Value group = groups.get(key, c.meter());
    if (group.is_null()) groups.put(key, group = make_list(c.heap()), c.meter());
    group.as<List>().items.push_back(item);
  });
  return groups.value();
}

/// Unlike `String.join`, it puts no separator after a start that is empty.
Value joined_items(const Call& c) {
  const std::string_view separator = c[1].is_null() ? "null" : c.text(1);
  std::string text;
  c.collection(0).each(
      [&](Value item) {
        if (!text.empty()) text += separator;
        append_text(item, text, c.meter());
      },
      c.meter());
  return c.heap().copy(text);
}

Value sum_of_items(const Call& c) {
  double sum = 0;
  c.collection(0).each(
      [&](Value item) {
        if (c.size() == 2) item = convert(c.invoke(1, {item}), Type::float64);
        static const Method& double_value = *find_method("doubleValue/0");
        const Builtin* widen = double_value.of(item);
        if (widen == nullptr) fail_cast(item, "java.lang.Number");
        sum += widen->run({c.machine, {&item, 1}}).real();
      },
      c.meter());
  return Value::of_double(sum);
}

bool any_tests(const Call& c, bool wanted) {
  return c.collection(0).any([&](Value item) { return c.test(1, item) == wanted; }, c.meter());
}

constexpr Builtin iterable_table[] = {
    {"size/0", collection_types, [](const Call& c) { return Value::of_int(c[0].as<Collection>().size()); },
     Type::int32},
    {"isEmpty/0", collection_types, [](const Call& c) { return Value::of_bool(c[0].as<Collection>().size() == 0); },
     Type::boolean},
    {"contains/1", collection_types,
     [](const Call& c) { return Value::of_bool(c.collection(0).contains(c[1], c.meter())); }, Type::boolean},
    {"containsAll/1", collection_types,
     [](const Call& c) {
       const auto lacks = [&](Value item) { return !c.collection(0).contains(item, c.meter()); };
       return Value::of_bool(!c.collection(1).any(lacks, c.meter()));
     },
     Type::boolean},
    {"toArray/0|toArray/1", collection_types, to_array},

    {"add/1", collection_types, [](const Call& c) { return Value::of_bool(changing(c).add(c[1], c.meter())); },
     Type::boolean},
    {"addAll/1", collection_types,
     [](const Call& c) {
       Collection& target = changing(c);
       return Value::of_bool(add_all(target, c.collection(1), c.meter()));
     },
     Type::boolean},
    {"remove/1", types(Type::set, Type::collection),
     [](const Call& c) { return Value::of_bool(changing(c).remove(c[1], c.meter())); }, Type::boolean},
    {"removeIf/1", collection_types,
     [](const Call& c) {
       Collection& items = changing(c);
       c.function(1);
       return Value::of_bool(items.remove_if([&](Value item) { return c.test(1, item); }, c.meter()));
     },
     Type::boolean},
    {"removeAll/1", collection_types, remove_all, Type::boolean},
    {"retainAll/1", collection_types, retain_all, Type::boolean},
    {"clear/0", collection_types, [](const Call& c) { return changing(c).clear(c.meter()), Value{}; }},

    {"forEach/1", collection_types, [](const Call& c) { return for_each_item(c), Value{}; }},
    {"each/1", collection_types, [](const Call& c) { return for_each_item(c), c[0]; }},
    {"eachWithIndex/1", collection_types,
     [](const Call& c) {
       std::int64_t index = 0;
       c.collection(0).each([&](Value item) { c.invoke(1, {item, Value::of_int(index++)}); }, c.meter());
       return c[0];
     }},
    {"any/1", collection_types, [](const Call& c) { return Value::of_bool(any_tests(c, true)); }, Type::boolean},
    {"every/1", collection_types, [](const Call& c) { return Value::of_bool(!any_tests(c, false)); }, Type::boolean},
    {"asCollection/0", collection_types, [](const Call& c) { return c[0]; }},
    {"asList/0", collection_types, [](const Call& c) { return is_sequence(c[0].type) ? c[0] : c.list(0).value(); }},
    {"collect/1|collect/2", collection_types, collect_results},
    {"find/1", collection_types, first_passing},
    {"findAll/1", collection_types, [](const Call& c) { return passing(c, false); }},
    {"split/1", collection_types, [](const Call& c) { return passing(c, true); }},
    {"findResult/1|findResult/2", collection_types, first_result},
    {"findResults/1", collection_types,
     [](const Call& c) {
       const Value results = collect_results(c);
       std::erase_if(results.as<List>().items, [](Value result) { return result.is_null(); });
       return results;
     }},
    {"groupBy/1", collection_types, grouped},
    {"join/1", collection_types, joined_items, Type::string},
    {"sum/0|sum/1", collection_types, sum_of_items, Type::float64},
};

}  // namespace

void add_iterables(Package& package) { package.tables.emplace_back(iterable_table); }

Collection& changing(const Call& call, std::size_t index) {
  Collection& items = call.collection(index);
  if (items.sealed()) fail_unsupported(items);
  return items;
}

bool add_all(Collection& target, const Collection& added, Meter& meter) {
  if (is_sequence(target.value_type())) {
    const std::vector<Value> items = added.snapshot(meter);
    static_cast<Sequence&>(target).insert(target.size(), items, meter);
    return !items.empty();
  }
  bool changed = false;
  added.each([&](Value item) { changed |= target.add(item, meter); }, meter);
  return changed;
}

}  // namespace troupe::painless
