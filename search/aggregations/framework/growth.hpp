#pragma once

// Arrays that grow with the buckets, and loops over them that hear a cancel.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/pacing.hpp"

namespace troupe::aggs {

/// Makes `items` hold at least `size`.
template <class T>
void grow(std::vector<T>& items, std::size_t size) {
  if (size > items.size()) items.resize(size);
}

/// The same, but several times slower than with zeros.
template <class T>
void grow(std::vector<T>& items, std::size_t size, const T& fill) {
  if (size > items.size()) items.resize(size, fill);
}

/// Unlike `clear`, it gives the memory back.
template <class T>
void release(std::vector<T>& items) {
  std::vector<T>().swap(items);
}

/// Calls `step` with each number below `count`. For steps of a few nanoseconds, where a `Pacer` would cost too much.
template <class Step>
void paced_for(std::size_t count, Step&& step) {
  constexpr std::size_t stride = 8192;
  for (std::size_t from = 0; from < count; from += stride) {
    if (from != 0) checkpoint();
    const std::size_t to = std::min(count, from + stride);
    for (std::size_t i = from; i < to; ++i) step(i);
  }
}

/// Calls `update(cells[index_at(i)], i)` for each `i` below `count`. An array that outgrows the cache is fetched ahead.
template <class T, class IndexAt, class Update>
void scatter(std::vector<T>& cells, std::size_t count, IndexAt index_at, Update update) {
  constexpr std::size_t cached_bytes = 64 << 10;
  constexpr std::size_t ahead = 24;
  T* const first = cells.data();
  std::size_t i = 0;
  if (cells.size() * sizeof(T) > cached_bytes) {
    for (; i + ahead < count; ++i) {
      __builtin_prefetch(first + index_at(i + ahead), 1);
      update(first[index_at(i)], i);
    }
  }
#pragma GCC unroll 4
  for (; i < count; ++i) update(first[index_at(i)], i);
}

}  // namespace troupe::aggs
