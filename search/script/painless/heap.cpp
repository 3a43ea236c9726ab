#include "search/script/painless/heap.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "search/script/painless/limits.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {

Value Heap::concatenate(std::string_view left, std::string_view right) {
  const std::size_t size = left.size() + right.size();
  if (size == 0) return Value::of_text("");
  if (starts_with_half(right) && ends_with_half(left)) [[unlikely]] {
    return copy(with_pairs_joined(std::string(left).append(right)));
  }
  constexpr std::size_t long_string = 256;
  if (left.size() >= long_string) return append_to_long(left, right);
  if (extends_at_top(left, right.size())) {
    top_ = std::copy(right.begin(), right.end(), top_);
    return Value::of_text({left.data(), size});
  }
  char* chars = take(size, 1);
  std::copy(right.begin(), right.end(), std::copy(left.begin(), left.end(), chars));
  return Value::of_text({chars, size});
}

Value Heap::append_to_long(std::string_view left, std::string_view right) {
  std::size_t at = 0;
  while (at < growing_count_ && growing_[at].begin != left.data() + left.size()) ++at;
  const bool known = at < growing_count_;
  Room room = known ? growing_[at] : Room{};
  const std::size_t size = left.size() + right.size();
  if (extends_at_top(left, right.size())) {
    room.begin = take(right.size(), 1);
    room.end = top_;
  } else if (!known || right.size() > static_cast<std::size_t>(room.end - room.begin)) {
    // Only the second append shows that a string is growing.
    const std::size_t capacity = size + (known ? std::min(size / 2, (max_heap_bytes - held_) / 4) : 0);
    char* chars = take(capacity, 1);
    room = {std::copy(left.begin(), left.end(), chars), chars + capacity};
  }
  room.begin = std::copy(right.begin(), right.end(), room.begin);
  if (!known) {
    growing_count_ = std::min(growing_count_ + 1, growing_.size());
    at = growing_count_ - 1;
  }
  std::copy_backward(growing_.begin(), growing_.begin() + at, growing_.begin() + at + 1);
  growing_.front() = room;
  return Value::of_text({room.begin - size, size});
}

bool Heap::holds(Value value) const {
  return std::ranges::any_of(chunks_, [&](const Chunk& chunk) {
    return static_cast<std::uintptr_t>(value.bits) - reinterpret_cast<std::uintptr_t>(chunk.memory.get()) <= chunk.size;
  });
}

char* Heap::take(std::size_t bytes, std::size_t alignment) {
  std::size_t padding = -reinterpret_cast<std::uintptr_t>(top_) & (alignment - 1);
  if (bytes + padding > static_cast<std::size_t>(end_ - top_)) {
    add_chunk(bytes);
    padding = 0;
  }
  char* memory = top_ + padding;
  top_ = memory + bytes;
  return memory;
}

void Heap::add_chunk(std::size_t bytes) {
  const std::size_t room = max_heap_bytes - (lasts ? 0 : held_);
  if (bytes > room) {
    fail(limit_error,
         fmt::format("The script needs more than the {}mb of memory that it may use.", max_heap_bytes >> 20));
  }
  const std::size_t size = std::min(room, std::max({bytes, held_, std::size_t{1024}}));
  held_ += size;
  start_ = top_ = chunks_.emplace_back(Chunk{std::make_unique_for_overwrite<char[]>(size), size}).memory.get();
  end_ = start_ + size;
}

void Heap::release_chunks() {
  // A small last chunk stays, so that runs of the usual size soon allocate nothing.
  constexpr std::size_t most_kept = 256 << 10;
  const auto last = static_cast<std::size_t>(end_ - start_);
  const std::size_t kept = last <= most_kept ? last : 0;
  chunks_.erase(chunks_.begin(), chunks_.end() - (kept == 0 ? 0 : 1));
  if (kept == 0) start_ = end_ = nullptr;
  held_ = kept;
}

}  // namespace troupe::painless
