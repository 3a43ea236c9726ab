// Sets, the views of maps, and `Map.Entry`.

#include "search/script/library/collections/map_views.hpp"

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/collections/tree_map.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass hash_set_class{"java.util.HashSet", "AbstractSet AbstractCollection Set Collection Iterable"};
constexpr ObjectClass linked_hash_set_class{"java.util.LinkedHashSet",
                                            "HashSet AbstractSet AbstractCollection Set Collection Iterable"};
constexpr ObjectClass map_values_class{"java.util.AbstractMap.Values", "AbstractCollection Collection Iterable"};
constexpr ObjectClass entry_class{"java.util.Map.Entry", ""};
constexpr ObjectClass simple_entry_class{"java.util.AbstractMap.SimpleEntry", "Map.Entry"};
constexpr ObjectClass immutable_entry_class{"java.util.AbstractMap.SimpleImmutableEntry", "Map.Entry"};

class Entry final : public Object {
 public:
  static constexpr std::string_view java_name = entry_class.name;

  /// Without a map, the node is the entry's own.
  Entry(const ObjectClass& kind, MapNode& node, Dictionary* map) : node(node), kind_(kind), map_(map) {}

  const ObjectClass& java_class() const override { return kind_; }
  bool equals(const Object& other, Meter& meter) const override {
    const auto* that = dynamic_cast<const Entry*>(&other);
    return that != nullptr && painless::equals(node.key, that->node.key, meter) &&
           painless::equals(node.value, that->node.value, meter);
  }
  std::int32_t hash_code(Meter& meter) const override {
    return painless::hash_code(node.key, meter) ^ painless::hash_code(node.value, meter);
  }
  void print(std::string& out, Meter& meter) const override {
    append_text(node.key, out, meter);
    out += '=';
    append_text(node.value, out, meter);
  }

  Value set(Value value) {
    if (&kind_ == &immutable_entry_class) fail_unsupported(*this);
    const Value old = node.value;
    map_ == nullptr ? void(node.value = value) : map_->assign(node, value);
    return old;
  }

  MapNode& node;

 private:
  const ObjectClass& kind_;
  Dictionary* map_;
};

Value own_entry(Heap& heap, const ObjectClass& kind, Value key, Value value) {
  return make_object<Entry>(heap, kind, heap.make<MapNode>(Type::object, key, value).as<MapNode>(), nullptr);
}

/// From a key and a value, or another entry.
Value new_entry(const Call& c, const ObjectClass& kind) {
  const MapNode from = c.size() == 2 ? MapNode{c[0], c[1]} : c.object<Entry>(0).node;
  return own_entry(c.heap(), kind, from.key, from.value);
}

/// The argument, if any, is what to copy, or a capacity.
Value new_set(const Call& c, Map::Order order) {
  MapView& set = make_hash_set(c.heap(), order);
  if (c.size() == 0 || take_capacity(c, set.map)) return set.value();
  constexpr std::size_t least_room = 12;
  set.map.prepare_for(std::max(c.collection(0).size(), least_room), c.meter());
  add_all(set, c.collection(0), c.meter());
  return set.value();
}

Value cloned_set(const Call& c) {
  const auto& map = static_cast<const Map&>(c[0].as<MapView>().map);
  MapView& set = make_hash_set(c.heap(), map.order());
  set.map.put_all(map, c.meter());
  return set.value();
}

Value view_of(const Call& c, MapView::Part part, const ObjectClass& kind) {
  return MapView::make(c.heap(), c.map(0), part, kind).value();
}

template <Value MapNode::*part>
Value comparing_entries(const Call& c) {
  const Order order = c.size() == 0 ? Order::of(c, 0) : Order::required(c, 0);
  return make_function(c, comparator_type(), [order](Arguments pair) {
    const Call entries{order.machine, pair};
    return Value::of_int(order(entries.object<Entry>(0).node.*part, entries.object<Entry>(1).node.*part));
  });
}

constexpr Builtin map_view_table[] = {
    {"new HashSet/0|new HashSet/1", no_receiver, [](const Call& c) { return new_set(c, Map::Order::hash); }},
    {"new LinkedHashSet/0|new LinkedHashSet/1", no_receiver,
     [](const Call& c) { return new_set(c, Map::Order::insertion); }},
    {"clone/0", "HashSet", cloned_set},

    {"keySet/0", types(Type::map),
     [](const Call& c) {
       return view_of(c, MapView::Part::keys, object_if<TreeMap>(c[0]) == nullptr ? key_set_class : sorted_keys_class);
     }},
    {"values/0", types(Type::map), [](const Call& c) { return view_of(c, MapView::Part::values, map_values_class); }},
    {"entrySet/0", types(Type::map), [](const Call& c) { return view_of(c, MapView::Part::entries, key_set_class); }},

    {"new AbstractMap.SimpleEntry/1|new AbstractMap.SimpleEntry/2", no_receiver,
     [](const Call& c) { return new_entry(c, simple_entry_class); }},
    {"new AbstractMap.SimpleImmutableEntry/1|new AbstractMap.SimpleImmutableEntry/2", no_receiver,
     [](const Call& c) { return new_entry(c, immutable_entry_class); }},
    {"getKey/0", "Map.Entry", [](const Call& c) { return c[0].as<Entry>().node.key; }},
    {"getValue/0", "Map.Entry", [](const Call& c) { return c[0].as<Entry>().node.value; }},
    {"setValue/1", "Map.Entry", [](const Call& c) { return c[0].as<Entry>().set(c[1]); }},
    {"Map.Entry.comparingByKey/0|Map.Entry.comparingByKey/1", no_receiver, comparing_entries<&MapNode::key>},
    {"Map.Entry.comparingByValue/0|Map.Entry.comparingByValue/1", no_receiver, comparing_entries<&MapNode::value>},
};

}  // namespace

void add_map_views(Package& package) {
  package.tables.emplace_back(map_view_table);
  package.classes.insert(package.classes.end(), {&hash_set_class, &linked_hash_set_class, &entry_class,
                                                 &simple_entry_class, &immutable_entry_class});
}

Value MapView::next(Position& position, Meter& meter) const {
  check_unchanged(position);
  if (position.next_node == nullptr) fail_no_element();
  MapNode& node = *(position.last_node = position.next_node);
  position.next_node = map.after(node, meter);
  return part == Part::entries ? make_entry(heap_, map, node) : part == Part::values ? node.value : node.key;
}

void MapView::remove_last(Position& position, Meter& meter) {
  if (position.last_node == nullptr) fail(misuse, "the iterator has no item to remove");
  check_unchanged(position);
  map.erase(*std::exchange(position.last_node, nullptr), meter);
  position.changes = changes();
}

MapNode* MapView::node_of(Value item, Meter& meter) const {
  if (part != Part::entries) return map.find(item, meter);
  const Entry* entry = object_if<Entry>(item);
  MapNode* node = entry == nullptr ? nullptr : map.find(entry->node.key, meter);
  return node != nullptr && painless::equals(node->value, entry->node.value, meter) ? node : nullptr;
}

bool MapView::contains(Value item, Meter& meter) const {
  return part == Part::values ? Collection::contains(item, meter) : node_of(item, meter) != nullptr;
}

bool MapView::add(Value item, Meter& meter) {
  if (part != Part::items) fail_unsupported(*this);
  return map.put(item, Value::of_bool(true), meter).is_null();
}

bool MapView::remove(Value item, Meter& meter) {
  if (part == Part::values) return Collection::remove(item, meter);
  MapNode* node = node_of(item, meter);
  if (node != nullptr) map.erase(*node, meter);
  return node != nullptr;
}

MapView& make_hash_set(Heap& heap, Map::Order order) {
  return MapView::make(heap, make_map(heap, order), MapView::Part::items,
                       order == Map::Order::hash ? hash_set_class : linked_hash_set_class);
}

Value make_entry(Heap& heap, Dictionary& map, MapNode& node) {
  return make_object<Entry>(heap, entry_class, node, &map);
}

Value make_entry_copy(Heap& heap, const MapNode* node) {
  return node == nullptr ? Value{} : own_entry(heap, immutable_entry_class, node->key, node->value);
}

}  // namespace troupe::painless
