// The methods of `Map` that look up or change keys.

#include <algorithm>
#include <bit>

#include "search/script/library/collections/collections.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr Types map_receiver = types(Type::map);

/// The argument, if any, is what to copy, or a capacity.
Value new_map(const Call& c, Map::Order order) {
  Map& map = make_map(c.heap(), order);
  if (c.size() == 1 && !take_capacity(c, map)) map.put_all(c.map(0), c.meter());
  return map.value();
}

/// For a method that may or may not change the map. Even those read-only maps that are not sealed refuse it.
Dictionary& updated_map(const Call& c) {
  Dictionary& map = changing_map(c);
  if (&map.java_class() == &read_only_map_class) fail_unsupported(map);
  return map;
}

MapNode* keyed_node(const Call& c) { return c[0].as<Dictionary>().find(c[1], c.meter()); }

/// Makes what `compute` gives the value of `key`, whose entry is `node` or absent. Null removes the key.
Value store_computed(Dictionary& map, MapNode* node, Value key, absl::FunctionRef<Value()> compute, Meter& meter) {
  const std::size_t changes = map.changes();
  const Value value = compute();
  if (map.changes() != changes) fail_changed();
  if (node == nullptr) {
    if (!value.is_null()) map.put_computed(key, value, meter);
  } else {
    value.is_null() ? map.erase(*node, meter) : map.assign(*node, value);
  }
  return value;
}

Value compute_any(const Call& c) {
  Dictionary& map = updated_map(c);
  c.function(2);
  map.prepare_to_compute(c.meter());
  MapNode* node = keyed_node(c);
  const Value old = node == nullptr ? Value{} : node->value;
  return store_computed(
      map, node, c[1],
      [&] {
        return c.invoke(2, {c[1], old});
      },
      c.meter());
}

Value compute_if_absent(const Call& c) {
  Dictionary& map = updated_map(c);
  c.function(2);
  map.prepare_to_compute(c.meter());
  MapNode* node = keyed_node(c);
  if (node != nullptr && !node->value.is_null()) return node->value;
  const std::size_t changes = map.changes();
  const Value value = c.invoke(2, {c[1]});
  if (map.changes() != changes) fail_changed();
  if (!value.is_null()) node == nullptr ? map.put_computed(c[1], value, c.meter()) : map.assign(*node, value);
  return value;
}

Value compute_if_present(const Call& c) {
  Dictionary& map = updated_map(c);
  c.function(2);
  MapNode* node = keyed_node(c);
  if (node == nullptr || node->value.is_null()) return {};
  return store_computed(
      map, node, c[1],
      [&] {
        return c.invoke(2, {c[1], node->value});
      },
      c.meter());
}

Value put_if_absent(const Call& c) {
  Dictionary& map = updated_map(c);
  const Value old = map.get(c[1], c.meter());
  return old.is_null() ? map.put(c[1], c[2], c.meter()) : old;
}

/// Removes the entry of the first two arguments, or if there is a third, gives it that value.
Value change_if_equal(const Call& c) {
  Dictionary& map = updated_map(c);
  MapNode* node = keyed_node(c);
  if (node == nullptr || !equals(node->value, c[2], c.meter())) return Value::of_bool(false);
  c.size() == 4 ? map.assign(*node, c[3]) : map.erase(*node, c.meter());
  return Value::of_bool(true);
}

Value replace_value(const Call& c) {
  Dictionary& map = updated_map(c);
  MapNode* node = keyed_node(c);
  if (node == nullptr) return {};
  const Value old = node->value;
  map.assign(*node, c[2]);
  return old;
}

constexpr Builtin map_table[] = {
    {"new HashMap/0|new HashMap/1", no_receiver, [](const Call& c) { return new_map(c, Map::Order::hash); }},
    {"new LinkedHashMap/0|new LinkedHashMap/1", no_receiver,
     [](const Call& c) { return new_map(c, Map::Order::insertion); }},
    {"clone/0", "HashMap", [](const Call& c) { return new_map(c, c[0].as<Map>().order()); }},

    {"size/0", map_receiver, [](const Call& c) { return Value::of_int(c.map(0).size()); }, Type::int32},
    {"isEmpty/0", map_receiver, [](const Call& c) { return Value::of_bool(c.map(0).size() == 0); }, Type::boolean},
    {"containsKey/1", map_receiver, [](const Call& c) { return Value::of_bool(keyed_node(c) != nullptr); },
     Type::boolean},
    {"get/1", map_receiver, [](const Call& c) { return c[0].as<Dictionary>().get(c[1], c.meter()); }},
    {"getOrDefault/2", map_receiver,
     [](const Call& c) {
       const MapNode* node = keyed_node(c);
       return node == nullptr ? c[2] : node->value;
     }},

    {"put/2", map_receiver, [](const Call& c) { return changing_map(c).put(c[1], c[2], c.meter()); }},
    {"putAll/1", map_receiver,
     [](const Call& c) {
       Dictionary& map = changing_map(c);
       map.put_all(c.map(1), c.meter());
       return Value{};
     }},
    {"putIfAbsent/2", map_receiver, put_if_absent},
    {"remove/1", map_receiver, [](const Call& c) { return changing_map(c).remove(c[1], c.meter()); }},
    {"remove/2|replace/3", map_receiver, change_if_equal, Type::boolean},
    {"replace/2", map_receiver, replace_value},
    {"clear/0", map_receiver, [](const Call& c) { return changing_map(c).clear(c.meter()), Value{}; }},
    {"compute/2", map_receiver, compute_any},
    {"computeIfAbsent/2", map_receiver, compute_if_absent},
    {"computeIfPresent/2", map_receiver, compute_if_present},
    {"merge/3", map_receiver,
     [](const Call& c) {
       Dictionary& map = changing_map(c);
       return merge_into(map, c[1], c[2], c.function(3), c.machine);
     }},
};

}  // namespace

void add_maps(Package& package) {
  package.tables.emplace_back(map_table);
  package.classes.insert(package.classes.end(), {&hash_map_class, &linked_hash_map_class});
}

Dictionary& changing_map(const Call& call, std::size_t index) {
  Dictionary& map = call.map(index);
  if (map.sealed()) fail_unsupported(map);
  return map;
}

bool take_capacity(const Call& call, Dictionary& map) {
  if (call[0].type != Type::int32) return false;
  if (call[0].bits < 0) throw illegal_argument("Illegal initial capacity: {}", call[0].bits);
  const std::size_t buckets = std::bit_ceil<std::size_t>(std::max<std::int64_t>(call[0].bits, 2));
  map.prepare_for(buckets * 3 / 4, call.meter());
  return true;
}

Value merge_into(Dictionary& map, Value key, Value value, Value function, Machine& machine) {
  if (value.is_null()) fail_cast(value, "a value to merge");
  map.prepare_to_compute(machine.meter);
  MapNode* node = map.find(key, machine.meter);
  const auto merged = [&] {
    return node == nullptr || node->value.is_null() ? value : machine.invoke(function, {node->value, value});
  };
  return store_computed(map, node, key, merged, machine.meter);
}

}  // namespace troupe::painless
