#pragma once

#include "base/fiber.hpp"

namespace troupe {

/// Walks two sorted maps side by side, and calls `visit(key, in_one, in_other)` for each key of either, with pointers
/// to the values. One of them is null where that map lacks the key.
template <class Map, class Visit>
void for_each_key(const Map& one, const Map& other, const Visit& visit) {
  auto left = one.begin();
  auto right = other.begin();
  for (Pacer pacer; left != one.end() || right != other.end(); pacer.tick(4)) {
    const bool in_one = left != one.end() && (right == other.end() || !(right->first < left->first));
    const bool in_other = right != other.end() && (!in_one || !(left->first < right->first));
    visit((in_one ? left : right)->first, in_one ? &left->second : nullptr, in_other ? &right->second : nullptr);
    if (in_one) ++left;
    if (in_other) ++right;
  }
}

}  // namespace troupe
