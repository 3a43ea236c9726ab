#pragma once

#include <array>

#include "search/script/library/functions.hpp"

namespace troupe::painless {

/// The entries of a sorted map: a treap, whose nodes are also linked in their order. It stays whole whatever the
/// comparator answers or does, because all comparing is over before a change begins.
class SearchTree {
 public:
  SearchTree(Heap& heap, Order order) : order(order), heap_(heap) {}

  std::size_t size() const { return size_; }
  std::size_t changes() const { return changes_; }

  // These give null if there is none.
  MapNode* find(Value key) const;
  /// The last entry if `high`, and otherwise the first.
  MapNode* end(bool high) const { return ends_[high ? 1 : 0]; }
  /// The first entry that one meets going from `key`.
  MapNode* nearest(Value key, bool upward, bool inclusive) const;

  /// The entry of `key`, whose value is null if it is new.
  MapNode& find_or_add(Value key);
  void erase(MapNode& node);

  const Order order;

 private:
  struct Branch : MapNode {
    Branch* parent = nullptr;
    /// Never above that of the parent. 0 once erased.
    std::uint64_t priority = 0;
    std::array<Branch*, 2> children{};
  };

  /// Where a search ends, and how `key` compares with that node.
  std::pair<Branch*, int> locate(Value key) const;
  Branch*& link_to(const Branch& node);
  /// Makes `node` the parent of its parent.
  void lift(Branch& node);

  Heap& heap_;
  Branch* root_ = nullptr;
  std::array<MapNode*, 2> ends_{};
  std::size_t size_ = 0;
  std::size_t changes_ = 0;
};

}  // namespace troupe::painless
