#pragma once

// Loops, copies and sorts that reach checkpoints by themselves. None does so on a few dozen items or kilobytes, so they
// may initialize a function-local static, in which a fiber must not pause.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/fiber.hpp"

namespace troupe {

/// The bytes that a loop over a text reads or writes between two checkpoints.
constexpr std::size_t piece_bytes = std::size_t{1} << 16;

/// For a loop that moves through a text by at most four bytes at a time: a checkpoint at the end of each piece.
inline void pace_at(std::size_t offset) {
  if ((offset + 4) % piece_bytes < 4) [[unlikely]] {
    checkpoint();
  }
}

/// Calls `take` with one piece of a `string_view` or a `span` after another. A piece may split a code point.
template <class View, class Take>
void for_each_piece(View all, const Take& take) {
  for (; all.size() > piece_bytes; all = View(all.data() + piece_bytes, all.size() - piece_bytes)) {
    take(View(all.data(), piece_bytes));
    checkpoint();
  }
  take(all);
}

/// See `paced`. `Range` and `Counter` are references unless they are owned.
template <class Range, class Work, class Counter>
struct PacedRange {
  using Place = decltype(std::begin(std::declval<Range&>()));

  struct Iterator {
    decltype(auto) operator*() const {
      owner.pacer.tick(owner.work(*at));
      return *at;
    }
    void operator++() { ++at; }
    bool operator!=(const Place& end) const { return at != end; }

    Place at;
    PacedRange& owner;
  };

  Iterator begin() { return {std::begin(range), *this}; }
  Place end() { return std::end(range); }

  Range range;
  Work work;
  Counter pacer;
};

/// For the head of a range-based `for`: each item ticks a `Pacer` by `work`.
template <class Range>
auto paced(Range&& range, std::uint32_t work = 1) {
  const auto same = [work](const auto& /*item*/) { return work; };
  return PacedRange<Range, decltype(same), Pacer>{std::forward<Range>(range), same, {}};
}

/// Lets a vector or a string take `more` items without growing. Where it is large, it moves piece by piece; if a
/// checkpoint throws then, some items have been moved from.
template <class Sequence>
void make_room(Sequence& items, std::size_t more) {
  if (items.capacity() - items.size() >= more) return;
  const std::size_t capacity = std::max(2 * items.capacity(), items.size() + more);
  constexpr std::size_t step = piece_bytes / sizeof(typename Sequence::value_type);
  if (items.size() <= step) return items.reserve(capacity);
  Sequence larger;
  larger.reserve(capacity);
  for (std::size_t at = 0; at < items.size(); at += step) {
    auto* const first = items.data() + at;
    auto* const last = first + std::min(step, items.size() - at);
    if constexpr (std::is_trivially_copyable_v<typename Sequence::value_type>) {
      larger.insert(larger.end(), first, last);
    } else {
      larger.insert(larger.end(), std::make_move_iterator(first), std::make_move_iterator(last));
    }
    checkpoint();
  }
  items.swap(larger);
}

template <class Vector>
void push_paced(Vector& items, typename Vector::value_type item) {
  if (items.size() == items.capacity()) make_room(items, 1);
  items.push_back(std::move(item));
}

void append_in_pieces(std::string& out, std::string_view text);

/// Reaches a checkpoint for each piece by which `out` grows, however short the texts. `text` is no part of `out`.
inline void append_paced(std::string& out, std::string_view text) {
  const std::size_t end = out.size() + text.size();
  if ((end ^ out.size()) >= piece_bytes || (end > piece_bytes && end > out.capacity())) [[unlikely]] {
    return append_in_pieces(out, text);
  }
  if (text.size() == 1) return out.push_back(text.front());
  out.append(text);
}

inline std::string& assign_paced(std::string& out, std::string_view text) {
  if (text.size() <= piece_bytes) return out.assign(text);
  out.clear();
  append_in_pieces(out, text);
  return out;
}

inline std::string copy_paced(std::string_view text) {
  if (text.size() <= piece_bytes) return std::string(text);
  std::string copy;
  append_in_pieces(copy, text);
  return copy;
}

/// `less`, for an algorithm that compares many times.
template <class Less>
auto pacing(Less less, Pacer& pacer) {
  return [less, &pacer](const auto& left, const auto& right) {
    pacer.tick();
    return less(left, right);
  };
}

// If a checkpoint throws within a sort, items may have been moved from.

template <class Range, class Less = std::ranges::less, class Key = std::identity>
void sort_paced(Range& items, Less less = {}, Key key = {}) {
  Pacer pacer;
  std::ranges::sort(items, pacing(less, pacer), key);
}

template <class Range, class Less = std::ranges::less, class Key = std::identity>
void stable_sort_paced(Range& items, Less less = {}, Key key = {}) {
  Pacer pacer;
  if (!std::ranges::is_sorted(items, pacing(less, pacer), key))
    std::ranges::stable_sort(items, pacing(less, pacer), key);
}

}  // namespace troupe
