#include "search/script/library/collections/tree_map.hpp"

namespace troupe::painless {

TreeMap& TreeMap::make(Heap& heap, Order order) {
  return heap.make<TreeMap>(Type::map, heap.make<SearchTree>(Type::object, heap, order).as<SearchTree>()).as<TreeMap>();
}

bool TreeMap::beyond(Value key, bool high, bool closed) const {
  const std::optional<Bound>& bound = bounds_[high ? 1 : 0];
  if (!bound) return false;
  const int sign = tree_.order(key, bound->key);
  return sign == 0 ? !bound->inclusive && !closed : (sign > 0) == high;
}

MapNode* TreeMap::unless_beyond(MapNode* node, bool high) const {
  return node == nullptr || beyond(node->key, high) ? nullptr : node;
}

std::size_t TreeMap::size() const {
  if (!bounds_[0] && !bounds_[1]) return tree_.size();
  std::size_t count = 0;
  each([&](const MapNode&) { ++count; }, tree_.order.machine.meter);
  return count;
}

MapNode* TreeMap::end(bool last) const {
  const bool high = last != descending_;
  const std::optional<Bound>& bound = bounds_[high ? 1 : 0];
  return unless_beyond(bound ? tree_.nearest(bound->key, !high, bound->inclusive) : tree_.end(high), !high);
}

MapNode* TreeMap::after(const MapNode& node, Meter& /*meter*/) const {
  return unless_beyond(descending_ ? node.before : node.after, !descending_);
}

MapNode* TreeMap::nearest(Value key, bool forward, bool inclusive) const {
  const bool upward = forward != descending_;
  return beyond(key, !upward) ? end(!forward) : unless_beyond(tree_.nearest(key, upward, inclusive), upward);
}

Value TreeMap::put(Value key, Value value, Meter& /*meter*/) {
  if (sealed_) fail_unsupported(*this);
  if (!contains(key)) throw illegal_argument("key out of range");
  return std::exchange(tree_.find_or_add(key).value, value);
}

void TreeMap::assign(MapNode& node, Value value) {
  if (sealed_) fail_unsupported(*this);
  node.value = value;
}

void TreeMap::erase(MapNode& node, Meter& /*meter*/) {
  if (sealed_) fail_unsupported(*this);
  tree_.erase(node);
}

Value TreeMap::comparator(const Call& call) const {
  return descending_ ? tree_.order.reversed(call) : tree_.order.comparator;
}

TreeMap& TreeMap::new_view(Heap& heap) const {
  auto& view = heap.make<TreeMap>(Type::map, *this).as<TreeMap>();
  view.is_view_ = true;
  return view;
}

TreeMap& TreeMap::between(Heap& heap, std::optional<Bound> from, std::optional<Bound> to) const {
  if (from && !contains(from->key, !from->inclusive)) throw illegal_argument("fromKey out of range");
  if (to && !contains(to->key, !to->inclusive)) throw illegal_argument("toKey out of range");
  TreeMap& view = new_view(heap);
  if (from) view.bounds_[descending_ ? 1 : 0] = from;
  if (to) view.bounds_[descending_ ? 0 : 1] = to;
  // A single bound is compared with itself, which refuses a key that has no order.
  const auto& [low, high] = view.bounds_;
  const Bound any = low.value_or(high.value_or(Bound{}));
  if (tree_.order(any.key, high.value_or(any).key) > 0 && low && high) throw illegal_argument("fromKey > toKey");
  return view;
}

TreeMap& TreeMap::reversed(Heap& heap) const {
  TreeMap& view = new_view(heap);
  view.descending_ = !descending_;
  return view;
}

TreeMap& TreeMap::unmodifiable(Heap& heap) const {
  TreeMap& view = new_view(heap);
  view.sealed_ = true;
  return view;
}

}  // namespace troupe::painless
