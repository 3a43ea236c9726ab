#include "search/script/library/collections/search_tree.hpp"

#include "base/bytes.hpp"

namespace troupe::painless {

std::pair<SearchTree::Branch*, int> SearchTree::locate(Value key) const {
  const std::size_t start = changes_;
  for (Branch* node = root_; node != nullptr;) {
    const int sign = order(key, node->key);
    if (changes_ != start) fail_changed();
    Branch* child = node->children[sign > 0 ? 1 : 0];
    if (sign == 0 || child == nullptr) return {node, sign};
    node = child;
  }
  return {};
}

MapNode* SearchTree::find(Value key) const {
  // Even an empty tree refuses a key that has no natural order.
  if (root_ == nullptr && order.comparator.is_null()) order(key, key);
  const auto [node, sign] = locate(key);
  return sign == 0 ? node : nullptr;
}

MapNode* SearchTree::nearest(Value key, bool upward, bool inclusive) const {
  const auto [node, sign] = locate(key);
  if (node == nullptr || (sign == 0 ? inclusive : (sign < 0) == upward)) return node;
  return upward ? node->after : node->before;
}

MapNode& SearchTree::find_or_add(Value key) {
  if (root_ == nullptr) order(key, key);
  const auto [parent, sign] = locate(key);
  if (parent != nullptr && sign == 0) return *parent;
  MapNode entry{key};
  if (parent != nullptr) {
    entry.before = sign > 0 ? parent : parent->before;
    entry.after = sign > 0 ? parent->after : parent;
  }
  const std::uint64_t priority = hash_bytes({}, ++changes_) | 1;
  auto& node = heap_.make<Branch>(Type::object, entry, parent, priority).as<Branch>();
  (node.before == nullptr ? ends_[0] : node.before->after) = &node;
  (node.after == nullptr ? ends_[1] : node.after->before) = &node;
  (parent == nullptr ? root_ : parent->children[sign > 0 ? 1 : 0]) = &node;
  while (node.parent != nullptr && node.parent->priority < priority) lift(node);
  ++size_;
  return node;
}

void SearchTree::erase(MapNode& node) {
  auto& branch = static_cast<Branch&>(node);
  if (std::exchange(branch.priority, 0) == 0) fail_changed();
  const auto priority_of = [](const Branch* child) { return child == nullptr ? 0 : child->priority; };
  while (branch.children[0] != nullptr || branch.children[1] != nullptr) {
    order.machine.meter.spend();
    lift(*branch.children[priority_of(branch.children[1]) > priority_of(branch.children[0]) ? 1 : 0]);
  }
  link_to(branch) = nullptr;
  (node.before == nullptr ? ends_[0] : node.before->after) = node.after;
  (node.after == nullptr ? ends_[1] : node.after->before) = node.before;
  --size_;
  ++changes_;
}

SearchTree::Branch*& SearchTree::link_to(const Branch& node) {
  return node.parent == nullptr ? root_ : node.parent->children[node.parent->children[1] == &node ? 1 : 0];
}

void SearchTree::lift(Branch& node) {
  Branch& parent = *node.parent;
  const std::size_t side = parent.children[1] == &node ? 1 : 0;
  link_to(parent) = &node;
  node.parent = std::exchange(parent.parent, &node);
  parent.children[side] = std::exchange(node.children[1 - side], &parent);
  if (parent.children[side] != nullptr) parent.children[side]->parent = &parent;
}

}  // namespace troupe::painless
