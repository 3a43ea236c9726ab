// The methods of `Map` that go through its entries, and those that Painless adds.

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/collections/map_views.hpp"
#include "search/script/library/collections/tree_map.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr Types traversed = types(Type::map);

/// What the last argument, a function, makes of an entry.
Value applied(const Call& c, const MapNode& node) { return c.invoke(c.size() - 1, {node.key, node.value}); }
bool holds_for(const Call& c, const MapNode& node) { return convert(applied(c, node), Type::boolean).bits != 0; }

/// Throws if `visit` adds or removes a key, even at the last entry.
void each_entry(const Call& c, absl::FunctionRef<void(MapNode&)> visit) {
  c.function(1);
  const std::size_t changes = c.map(0).changes();
  c.map(0).each(visit, c.meter());
  if (c.map(0).changes() != changes) fail_changed();
}

void for_each_entry(const Call& c) {
  each_entry(c, [&](const MapNode& node) { applied(c, node); });
}

/// For a part of the receiver: sorted if that is a `TreeMap`, and otherwise in the order of insertion.
Dictionary& new_part(const Call& c) {
  if (&c.map(0).java_class() == &tree_map_class) return TreeMap::make(c.heap(), {c.machine, {}});
  return make_map(c.heap(), Map::Order::insertion);
}

Value collect_entries(const Call& c) {
  const Value target = c.size() == 3 ? c[1] : make_list(c.heap());
  c.map(0).each([&](const MapNode& node) { as_collection(target).add(applied(c, node), c.meter()); }, c.meter());
  return target;
}

Value passing_entries(const Call& c) {
  Dictionary& part = new_part(c);
  c.map(0).each(
      [&](const MapNode& node) {
        if (holds_for(c, node)) part.put(node.key, node.value, c.meter());
      },
      c.meter());
  return part.value();
}

Value first_entry_result(const Call& c) {
  Value result;
  c.map(0).find_if([&](const MapNode& node) { return !(result = applied(c, node)).is_null(); }, c.meter());
  return result.is_null() && c.size() == 3 ? c[1] : result;
}

Value grouped_entries(const Call& c) {
  Map& groups = make_map(c.heap(), Map::Order::insertion);
  c.map(0).each(
      [&](const MapNode& node) {
        const Value key = applied(c, node);
        Value group = groups.get(key, c.meter());
        if (group.is_null()) groups.put(key, group = new_part(c).value(), c.meter());
        group.as<Dictionary>().put(node.key, node.value, c.meter());
      },
      c.meter());
  return groups.value();
}

MapNode* first_entry_that(const Call& c, bool wanted) {
  return c.map(0).find_if([&](const MapNode& node) { return holds_for(c, node) == wanted; }, c.meter());
}

constexpr Builtin map_traversal_table[] = {
    {"containsValue/1", traversed,
     [](const Call& c) {
       const auto holds = [&](const MapNode& node) { return equals(c[1], node.value, c.meter()); };
       return Value::of_bool(c.map(0).find_if(holds, c.meter()) != nullptr);
     },
     Type::boolean},
    {"forEach/1", traversed, [](const Call& c) { return for_each_entry(c), Value{}; }},
    {"each/1", traversed, [](const Call& c) { return for_each_entry(c), c[0]; }},
    {"replaceAll/1", traversed,
     [](const Call& c) {
       Dictionary& map = changing_map(c);
       each_entry(c, [&](MapNode& node) { map.assign(node, applied(c, node)); });
       return Value{};
     }},
    {"collect/1|collect/2", traversed, collect_entries},
    {"count/1", traversed,
     [](const Call& c) {
       std::int64_t count = 0;
       c.map(0).each([&](const MapNode& node) { count += holds_for(c, node) ? 1 : 0; }, c.meter());
       return Value::of_int(count);
     },
     Type::int32},
    {"every/1", traversed, [](const Call& c) { return Value::of_bool(first_entry_that(c, false) == nullptr); },
     Type::boolean},
    {"find/1", traversed,
     [](const Call& c) {
       MapNode* node = first_entry_that(c, true);
       return node == nullptr ? Value{} : make_entry(c.heap(), c.map(0), *node);
     }},
    {"findAll/1", traversed, passing_entries},
    {"findResult/1|findResult/2", traversed, first_entry_result},
    {"findResults/1", traversed,
     [](const Call& c) {
       const Value results = collect_entries(c);
       std::erase_if(results.as<List>().items, [](Value result) { return result.is_null(); });
       return results;
     }},
    {"groupBy/1", traversed, grouped_entries},
};

}  // namespace

void add_map_traversals(Package& package) { package.tables.emplace_back(map_traversal_table); }

}  // namespace troupe::painless
