#pragma once

// Abseil's hash tables, as all code here uses them.

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <memory>
#include <utility>

#include "base/memory_account.hpp"

namespace troupe {

/// A table whose allocation throws cannot even be destroyed. So it gets its memory, and the next checkpoint refuses.
template <class T>
struct UnrefusedAllocator : std::allocator<T> {
  UnrefusedAllocator() = default;
  template <class Other>
  UnrefusedAllocator(const UnrefusedAllocator<Other>& /*other*/) {}  // NOLINT(google-explicit-constructor)

  T* allocate(std::size_t count) {
    const Refusable not_now(false);
    return std::allocator<T>::allocate(count);
  }
};

template <class Key, class Hash = typename absl::flat_hash_set<Key>::hasher>
using HashSet =
    absl::flat_hash_set<Key, Hash, typename absl::flat_hash_set<Key, Hash>::key_equal, UnrefusedAllocator<Key>>;

template <class Key, class Value, class Hash = typename absl::flat_hash_set<Key>::hasher>
using HashMap = absl::flat_hash_map<Key, Value, Hash, typename absl::flat_hash_set<Key, Hash>::key_equal,
                                    UnrefusedAllocator<std::pair<const Key, Value>>>;

}  // namespace troupe
