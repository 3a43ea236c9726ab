#include "base/murmur3.hpp"

#include <bit>

#include "base/bytes.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

class Murmur3 {
 public:
  explicit Murmur3(std::uint32_t seed) : hash_(seed) {}

  void add(std::uint32_t block) { hash_ = std::rotl(hash_ ^ scramble(block), 13) * 5 + 0xE6546B64; }

  /// `tail` holds the bytes that fill no block, padded with zeros; `size` counts all bytes.
  std::int32_t finish(std::uint32_t tail, std::size_t size) const {
    std::uint32_t hash = hash_ ^ scramble(tail) ^ static_cast<std::uint32_t>(size);
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return static_cast<std::int32_t>(hash ^ hash >> 16);
  }

 private:
  static std::uint32_t scramble(std::uint32_t block) { return std::rotl(block * 0xCC9E2D51, 15) * 0x1B873593; }

  std::uint32_t hash_;
};

}  // namespace

std::int32_t murmur3(std::string_view bytes, std::uint32_t seed) {
  Murmur3 hash(seed);
  std::size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) hash.add(load<std::uint32_t>(&bytes[at]));
  std::uint32_t tail = 0;
  bytes.copy(reinterpret_cast<char*>(&tail), sizeof tail, at);
  return hash.finish(tail, bytes.size());
}

std::int32_t murmur3_as_utf16(std::string_view text) {
  Murmur3 hash(0);
  std::uint32_t first_half = 0;
  std::size_t units = 0;
  for (std::size_t at = 0; at < text.size();) {
    utf8::for_each_utf16_unit(utf8::next(text, at), [&](char16_t unit) {
      if (units++ % 2 == 0) {
        first_half = unit;
      } else {
        hash.add(first_half | std::uint32_t{unit} << 16);
      }
    });
  }
  return hash.finish(units % 2 == 0 ? 0 : first_half, units * 2);
}

}  // namespace troupe
