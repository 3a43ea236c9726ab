#pragma once

#include <span>

#include "search/script/painless/containers/dictionary.hpp"
#include "search/script/painless/containers/lasting.hpp"

namespace troupe::painless {

inline constexpr ObjectClass hash_map_class{"java.util.HashMap", "AbstractMap Map"};
inline constexpr ObjectClass linked_hash_map_class{"java.util.LinkedHashMap", "HashMap AbstractMap Map"};

/// A `HashMap` or a `LinkedHashMap`. Scripts show the order of its buckets, so it has Java's hash codes and grows when
/// Java's does. Anybody can make those collide, so each step along a bucket is metered.
class Map final : public Dictionary {
 public:
  enum class Order : std::uint8_t { insertion, hash };

  Map(Heap& heap, Order order) : heap_(heap), order_(order) {}

  const ObjectClass& java_class() const override {
    return order_ == Order::hash ? hash_map_class : linked_hash_map_class;
  }
  Order order() const { return order_; }
  std::size_t size() const override { return size_; }
  std::size_t changes() const override { return changes_; }
  MapNode* find(Value key, Meter& meter) const override;
  MapNode* first(Meter& meter) const override;
  MapNode* after(const MapNode& node, Meter& meter) const override;

  Value put(Value key, Value value, Meter& meter) override;
  void assign(MapNode& node, Value value) override;
  void erase(MapNode& node, Meter& meter) override;
  void clear(Meter& meter) override;
  void prepare_for(std::size_t count, Meter& meter) override;
  void prepare_to_compute(Meter& meter) override;
  void put_computed(Value key, Value value, Meter& meter) override;

  /// Set if this is a part of `params`.
  Lasting* lasting = nullptr;

 private:
  struct Link : MapNode {
    Link* next = nullptr;
    std::uint32_t hash = 0;
  };

  Link*& bucket(std::uint32_t hash) const { return buckets_[hash & (buckets_.size() - 1)]; }
  std::size_t threshold() const { return buckets_.size() * 3 / 4; }
  Link* find(Value key, std::uint32_t hash, Meter& meter) const;
  Link* first_from(std::size_t index, Meter& meter) const;
  /// Adds a key that is absent, at one end of its bucket.
  void add(Value key, Value value, std::uint32_t hash, bool at_head, Meter& meter);
  /// Makes the table, or doubles it.
  void grow(Meter& meter, std::size_t initial = 16);

  Heap& heap_;
  std::span<Link*> buckets_;
  MapNode* oldest_ = nullptr;
  MapNode* newest_ = nullptr;
  std::size_t size_ = 0;
  std::size_t changes_ = 0;
  Order order_;
};

inline Map& make_map(Heap& heap, Map::Order order = Map::Order::hash) {
  return heap.make<Map>(Type::map, heap, order).as<Map>();
}

}  // namespace troupe::painless
