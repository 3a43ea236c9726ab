#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <string_view>
#include <utility>
#include <vector>

#include "search/script/painless/value.hpp"

namespace troupe::painless {

/// The memory of one run of a script. Nothing is freed until all is, and no destructor runs: so values need no
/// counting, and cycles do no harm. Throws past `max_heap_bytes`.
class Heap final : public std::pmr::memory_resource {
 public:
  template <class T, class... Arguments>
  Value make(Type type, Arguments&&... arguments) {
    return Value::of_object(type, new (take(sizeof(T), alignof(T))) T{std::forward<Arguments>(arguments)...});
  }
  Value copy(std::string_view text) { return concatenate({}, text); }
  /// Extends `left` in place if it was the last allocation or has been growing, so that building a string in a loop
  /// takes linear space.
  Value concatenate(std::string_view left, std::string_view right);

  /// Whether `value`, which is no primitive, points into this heap.
  bool holds(Value value) const;

  /// Ends the life of all values.
  void clear() {
    if (chunks_.size() > 1) release_chunks();
    top_ = start_;
    growing_count_ = 0;
  }
  std::size_t held() const { return held_; }

  /// Whether its values outlive their run. Only the request's budget then bounds it, and its owner clears it.
  bool lasts = false;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override { return take(bytes, alignment); }
  void do_deallocate(void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  bool extends_at_top(std::string_view text, std::size_t bytes) const {
    return !text.empty() && text.data() + text.size() == top_ && bytes <= static_cast<std::size_t>(end_ - top_);
  }
  Value append_to_long(std::string_view left, std::string_view right);
  char* take(std::size_t bytes, std::size_t alignment);
  void add_chunk(std::size_t bytes);
  void release_chunks();

  struct Chunk {
    std::unique_ptr<char[]> memory;
    std::size_t size;
  };

  /// The free bytes behind a long string that was appended to.
  struct Room {
    char* begin = nullptr;
    char* end = nullptr;
  };

  /// The one that was used last comes first.
  std::array<Room, 16> growing_;
  std::size_t growing_count_ = 0;
  std::vector<Chunk> chunks_;
  std::size_t held_ = 0;
  /// Within the last chunk.
  char* start_ = nullptr;
  char* top_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace troupe::painless
