#include "search/aggregations/sketches/sort_numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/pacing.hpp"
#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

std::uint64_t ordered_bits(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number);
  return bits ^ ((0 - (bits >> 63)) | sign_bit);
}

double number_of_bits(std::uint64_t bits) { return std::bit_cast<double>(bits ^ (((bits >> 63) - 1) | sign_bit)); }

}  // namespace

// A radix sort by the first three bytes of each number's distance from the least. That leaves few in the wrong order.
void sort_numbers(std::span<double> numbers) {
  const std::size_t size = numbers.size();
  if (size < 48) return std::sort(numbers.begin(), numbers.end());
  std::vector<std::uint64_t> room(2 * size);
  std::uint64_t* from = room.data();
  std::uint64_t* to = from + size;
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < size; ++i) {
    from[i] = ordered_bits(numbers[i]);
    least = std::min(least, from[i]);
    most = std::max(most, from[i]);
  }
  constexpr int passes = 3;
  const int low = std::max(0, static_cast<int>(std::bit_width(most - least)) - 8 * passes);
  std::array<std::array<std::uint32_t, 256>, passes> starts{};
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t top = (from[i] -= least) >> low;
    for (int pass = 0; pass < passes; ++pass) ++starts[pass][top >> 8 * pass & 0xFF];
  }
  for (int pass = 0; pass < passes; ++pass, std::swap(from, to)) {
    std::uint32_t start = 0;
    for (std::uint32_t& count : starts[pass]) start += std::exchange(count, start);
    paced_for(size, [next = starts[pass].data(), from, to, shift = low + 8 * pass](std::size_t i) {
      to[next[from[i] >> shift & 0xFF]++] = from[i];
    });
  }
  for (std::size_t i = 1; i < size; ++i) {
    if (from[i - 1] <= from[i]) continue;
    const std::uint64_t top = from[i] >> low;
    std::size_t first = i - 1;
    while (first != 0 && from[first - 1] >> low == top) --first;
    while (i + 1 < size && from[i + 1] >> low == top) ++i;
    std::span run(from + first, from + i + 1);
    sort_paced(run);
  }
  for (std::size_t i = 0; i < size; ++i) numbers[i] = number_of_bits(from[i] + least);
}

}  // namespace troupe::aggs
