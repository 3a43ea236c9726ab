#pragma once

#include <array>
#include <optional>

#include "search/script/library/collections/search_tree.hpp"

namespace troupe::painless {

inline constexpr ObjectClass tree_map_class{"java.util.TreeMap", "AbstractMap NavigableMap SortedMap Map"};
inline constexpr ObjectClass sub_map_class{"java.util.TreeMap.SubMap", "AbstractMap NavigableMap SortedMap Map"};

/// A `TreeMap`, or any view of one: the keys between two bounds, in either direction. "Forward" and "last" are meant in
/// the direction of the view.
class TreeMap final : public Dictionary {
 public:
  struct Bound {
    Value key;
    bool inclusive = false;
  };

  static TreeMap& make(Heap& heap, Order order);
  explicit TreeMap(SearchTree& tree) : tree_(tree) {}

  const ObjectClass& java_class() const override { return is_view_ ? sub_map_class : tree_map_class; }
  bool sealed() const override { return sealed_; }
  std::size_t size() const override;
  std::size_t changes() const override { return tree_.changes(); }
  MapNode* find(Value key, Meter& /*meter*/) const override { return contains(key) ? tree_.find(key) : nullptr; }
  MapNode* first(Meter& /*meter*/) const override { return end(false); }
  MapNode* after(const MapNode& node, Meter& meter) const override;
  Value put(Value key, Value value, Meter& meter) override;
  void assign(MapNode& node, Value value) override;
  void erase(MapNode& node, Meter& meter) override;

  // These give null if there is none.
  MapNode* end(bool last) const;
  MapNode* nearest(Value key, bool forward, bool inclusive) const;
  /// Null for the natural order.
  Value comparator(const Call& call) const;

  /// Throws for a bound outside this view.
  TreeMap& between(Heap& heap, std::optional<Bound> from, std::optional<Bound> to) const;
  TreeMap& reversed(Heap& heap) const;
  TreeMap& unmodifiable(Heap& heap) const;

 private:
  TreeMap& new_view(Heap& heap) const;
  /// Whether `key` lies past the high bound, or the low one. With `closed`, the bound itself does not.
  bool beyond(Value key, bool high, bool closed = false) const;
  bool contains(Value key, bool closed = false) const {
    return !beyond(key, false, closed) && !beyond(key, true, closed);
  }
  MapNode* unless_beyond(MapNode* node, bool high) const;

  SearchTree& tree_;
  /// Low, then high, in the order of the tree.
  std::array<std::optional<Bound>, 2> bounds_;
  bool descending_ = false;
  bool sealed_ = false;
  bool is_view_ = false;
};

}  // namespace troupe::painless
