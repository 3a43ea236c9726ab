#pragma once

#include "search/script/library/library.hpp"

namespace troupe::painless {

/// The keys, values or entries of a map, as they are whenever it is read. Every set is the keys of a map.
class MapView final : public Collection {
 public:
  /// The `items` of a set are keys that can also be added.
  enum class Part : std::uint8_t { items, keys, values, entries };
  static constexpr std::string_view java_name = "java.util.Set";

  static MapView& make(Heap& heap, Dictionary& map, Part part, const ObjectClass& kind) {
    return make_object<MapView>(heap, heap, map, part, kind).as<MapView>();
  }
  MapView(Heap& heap, Dictionary& map, Part part, const ObjectClass& kind)
      : map(map), part(part), heap_(heap), kind_(kind) {}

  const ObjectClass& java_class() const override { return kind_; }
  Type value_type() const override { return part == Part::values ? Type::collection : Type::set; }
  bool sealed() const override { return map.sealed(); }
  std::size_t size() const override { return map.size(); }
  std::size_t changes() const override { return map.changes(); }

  Position begin(Meter& meter) const override { return {.changes = changes(), .next_node = map.first(meter)}; }
  bool has_next(const Position& position) const override { return position.next_node != nullptr; }
  Value next(Position& position, Meter& meter) const override;
  void remove_last(Position& position, Meter& meter) override;

  bool contains(Value item, Meter& meter) const override;
  bool add(Value item, Meter& meter) override;
  bool remove(Value item, Meter& meter) override;
  void clear(Meter& meter) override { map.clear(meter); }

  Dictionary& map;
  const Part part;

 private:
  /// Of a set; null if it lacks `item`.
  MapNode* node_of(Value item, Meter& meter) const;

  Heap& heap_;
  const ObjectClass& kind_;
};

inline constexpr ObjectClass key_set_class{"java.util.AbstractMap.KeySet",
                                           "AbstractSet AbstractCollection Set Collection Iterable"};
/// The keys of a `TreeMap`.
inline constexpr ObjectClass sorted_keys_class{
    "java.util.TreeMap.KeySet", "AbstractSet AbstractCollection NavigableSet SortedSet Set Collection Iterable"};

MapView& make_hash_set(Heap& heap, Map::Order order = Map::Order::hash);

/// A `Map.Entry` whose value is that in the map, and can be set there.
Value make_entry(Heap& heap, Dictionary& map, MapNode& node);
/// A `Map.Entry` that cannot be changed, as `node` is now; null if that is null.
Value make_entry_copy(Heap& heap, const MapNode* node);

}  // namespace troupe::painless
