// The methods of sorted maps and sets. Such a set is the keys of a `TreeMap`, so most are the same for both.

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/collections/map_views.hpp"
#include "search/script/library/collections/tree_map.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass tree_set_class{"java.util.TreeSet",
                                     "AbstractSet AbstractCollection NavigableSet SortedSet Set Collection Iterable"};

TreeMap& tree_of(const Call& c) {
  auto* tree = dynamic_cast<TreeMap*>(c[0].type == Type::map ? &c.map(0) : &c.object<MapView>(0).map);
  if (tree == nullptr || (c[0].type != Type::map && c[0].as<MapView>().part > MapView::Part::keys)) {
    fail_cast(c[0], "a sorted map or set");
  }
  return *tree;
}

/// `view`, or if the receiver is a set, a set like it of the view's keys.
Value like_receiver(const Call& c, TreeMap& view) {
  if (c[0].type == Type::map) return view.value();
  const auto& set = c[0].as<MapView>();
  return MapView::make(c.heap(), view, set.part, set.java_class()).value();
}

Value sorted_keys(const Call& c, TreeMap& map) {
  return MapView::make(c.heap(), map, MapView::Part::keys, sorted_keys_class).value();
}

/// The argument, if any, is a comparator, or what to copy.
Value new_tree_map(const Call& c) {
  const bool copies = c.size() == 1 && c[0].type == Type::map;
  const TreeMap* sorted = copies ? object_if<TreeMap>(c[0]) : nullptr;
  TreeMap& map = TreeMap::make(
      c.heap(), copies ? Order{c.machine, sorted == nullptr ? Value{} : sorted->comparator(c)} : Order::of(c, 0));
  if (copies) map.put_all(c.map(0), c.meter());
  return map.value();
}

Value new_tree_set(const Call& c) {
  const bool copies = c.size() == 1 && is_collection(c[0].type);
  const bool sorted = copies && c.collection(0).java_class().is_a("SortedSet");
  TreeMap& map =
      TreeMap::make(c.heap(), copies ? Order{c.machine, sorted ? tree_of(c).comparator(c) : Value{}} : Order::of(c, 0));
  MapView& set = MapView::make(c.heap(), map, MapView::Part::items, tree_set_class);
  if (copies) add_all(set, c.collection(0), c.meter());
  return set.value();
}

Value key_of(const MapNode* node) { return node == nullptr ? Value{} : node->key; }

template <bool last>
Value end_key(const Call& c) {
  const MapNode* node = tree_of(c).end(last);
  if (node == nullptr) fail_no_element();
  return node->key;
}

template <bool last>
Value end_entry(const Call& c) {
  return make_entry_copy(c.heap(), tree_of(c).end(last));
}

template <bool last>
Value poll_end(const Call& c) {
  TreeMap& map = tree_of(c);
  if (map.sealed()) fail_unsupported(map);
  MapNode* node = map.end(last);
  if (node != nullptr) map.erase(*node, c.meter());
  return c[0].type == Type::map ? make_entry_copy(c.heap(), node) : key_of(node);
}

template <bool forward, bool inclusive>
Value nearest_key(const Call& c) {
  return key_of(tree_of(c).nearest(c[1], forward, inclusive));
}

template <bool forward, bool inclusive>
Value nearest_entry(const Call& c) {
  return make_entry_copy(c.heap(), tree_of(c).nearest(c[1], forward, inclusive));
}

/// The key at `index`, followed, if the method has `flags`, by whether it is included.
TreeMap::Bound bound_at(const Call& c, std::size_t index, bool flags, bool by_default) {
  return {c[index], flags ? convert(c[index + 1], Type::boolean).bits != 0 : by_default};
}

Value head_of(const Call& c) {
  return like_receiver(c, tree_of(c).between(c.heap(), {}, bound_at(c, 1, c.size() == 3, false)));
}

Value tail_of(const Call& c) {
  return like_receiver(c, tree_of(c).between(c.heap(), bound_at(c, 1, c.size() == 3, true), {}));
}

Value middle_of(const Call& c) {
  const bool flags = c.size() == 5;
  return like_receiver(
      c, tree_of(c).between(c.heap(), bound_at(c, 1, flags, true), bound_at(c, flags ? 3 : 2, flags, false)));
}

Value descending_view(const Call& c) { return like_receiver(c, tree_of(c).reversed(c.heap())); }

Value empty_sorted_map(const Call& c) {
  return TreeMap::make(c.heap(), Order::of(c, 0)).unmodifiable(c.heap()).value();
}

constexpr Builtin sorted_table[] = {
    {"new TreeMap/0|new TreeMap/1", no_receiver, new_tree_map},
    {"new TreeSet/0|new TreeSet/1", no_receiver, new_tree_set},
    {"clone/0", "TreeMap", new_tree_map},
    {"clone/0", "TreeSet", new_tree_set},
    {"comparator/0", "SortedMap SortedSet", [](const Call& c) { return tree_of(c).comparator(c); }},

    {"firstKey/0", "SortedMap", end_key<false>},
    {"lastKey/0", "SortedMap", end_key<true>},
    {"firstEntry/0", "SortedMap", end_entry<false>},
    {"lastEntry/0", "SortedMap", end_entry<true>},
    {"pollFirstEntry/0", "SortedMap", poll_end<false>},
    {"pollLastEntry/0", "SortedMap", poll_end<true>},
    {"ceilingKey/1", "SortedMap", nearest_key<true, true>},
    {"higherKey/1", "SortedMap", nearest_key<true, false>},
    {"floorKey/1", "SortedMap", nearest_key<false, true>},
    {"ceilingEntry/1", "SortedMap", nearest_entry<true, true>},
    {"higherEntry/1", "SortedMap", nearest_entry<true, false>},
    {"floorEntry/1", "SortedMap", nearest_entry<false, true>},
    {"lowerEntry/1", "SortedMap", nearest_entry<false, false>},
    {"headMap/1|headMap/2", "SortedMap", head_of},
    {"tailMap/1|tailMap/2", "SortedMap", tail_of},
    {"subMap/2|subMap/4", "SortedMap", middle_of},
    {"descendingMap/0", "SortedMap", descending_view},
    {"navigableKeySet/0", "SortedMap", [](const Call& c) { return sorted_keys(c, tree_of(c)); }},
    {"descendingKeySet/0", "SortedMap", [](const Call& c) { return sorted_keys(c, tree_of(c).reversed(c.heap())); }},

    {"first/0", "SortedSet", end_key<false>},
    {"last/0", "SortedSet", end_key<true>},
    {"pollFirst/0", "SortedSet", poll_end<false>},
    {"pollLast/0", "SortedSet", poll_end<true>},
    {"ceiling/1", "SortedSet", nearest_key<true, true>},
    {"higher/1", "SortedSet", nearest_key<true, false>},
    {"floor/1", "SortedSet", nearest_key<false, true>},
    {"lower/1", "SortedSet", nearest_key<false, false>},
    {"headSet/1|headSet/2", "SortedSet", head_of},
    {"tailSet/1|tailSet/2", "SortedSet", tail_of},
    {"subSet/2|subSet/4", "SortedSet", middle_of},
    {"descendingSet/0", "SortedSet", descending_view},
    {"descendingIterator/0", "SortedSet",
     [](const Call& c) { return make_iterator(c, as_collection(descending_view(c))); }},

    {"Collections.unmodifiableSortedMap/1|Collections.unmodifiableNavigableMap/1|Collections.unmodifiableSortedSet/1|"
     "Collections.unmodifiableNavigableSet/1",
     no_receiver, [](const Call& c) { return like_receiver(c, tree_of(c).unmodifiable(c.heap())); }},
    {"Collections.emptySortedMap/0|Collections.emptyNavigableMap/0", no_receiver, empty_sorted_map},
    {"Collections.emptySortedSet/0|Collections.emptyNavigableSet/0", no_receiver,
     [](const Call& c) { return sorted_keys(c, empty_sorted_map(c).as<TreeMap>()); }},
};

}  // namespace

void add_sorted_collections(Package& package) {
  package.tables.emplace_back(sorted_table);
  package.classes.insert(package.classes.end(), {&tree_map_class, &sub_map_class, &tree_set_class, &sorted_keys_class});
}

}  // namespace troupe::painless
