#include "search/aggregations/framework/bucket_key.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

#include "base/bytes.hpp"
#include "base/number_text.hpp"

namespace troupe::aggs {
namespace {

static_assert(std::numeric_limits<WideNumber>::digits >= 64);

constexpr int remainder_bias = 0x8000;

enum PartMark : char { absent_first = 0, present = 1, absent_last = 2 };

}  // namespace

WideNumber wide_number(const Json& value) {
  const std::string text = value.as_string();
  if (const auto integer = parse_number<std::int64_t>(text)) return *integer;
  if (const auto natural = parse_number<std::uint64_t>(text)) return *natural;
  return value.as_double();
}

// The nearest double, then what a large integer differs from it by.
std::string number_key(WideNumber number) {
  const double nearest = std::isnan(number) ? NAN : static_cast<double>(number);
  const int remainder = std::isfinite(nearest) ? static_cast<int>(number - nearest) : 0;
  std::string key;
  append_fixed(key, __builtin_bswap64(sortable_unsigned(to_sortable(nearest))));
  append_fixed(key, __builtin_bswap16(static_cast<std::uint16_t>(remainder + remainder_bias)));
  return key;
}

WideNumber key_number(std::string_view key) {
  const WideNumber nearest = sortable_double(to_sortable(__builtin_bswap64(load<std::uint64_t>(key.data()))));
  const int remainder = __builtin_bswap16(load<std::uint16_t>(key.data() + 8)) - remainder_bias;
  return remainder == 0 ? nearest : nearest + remainder;
}

// A zero byte is followed by a one, and two zeros end the part, so a part sorts before those that it starts.
void append_key_part(std::string& tuple, const std::optional<std::string>& part, PartOrder order) {
  tuple.push_back(part ? present : order.absent_first ? absent_first : absent_last);
  if (!part) return;
  const char flip = order.descending ? '\xff' : '\0';
  for (const char byte : *part) {
    tuple.push_back(static_cast<char>(byte ^ flip));
    if (byte == 0) tuple.push_back(static_cast<char>(1 ^ flip));
  }
  tuple.append(2, flip);
}

std::optional<std::string> take_key_part(std::string_view& tuple, PartOrder order) {
  const char flip = order.descending ? '\xff' : '\0';
  std::optional<std::string> part;
  std::size_t at = 1;
  if (tuple.front() == present) {
    part.emplace();
    for (; tuple[at] != flip || tuple[at + 1] != flip; at += tuple[at] == flip ? 2 : 1) {
      part->push_back(static_cast<char>(tuple[at] ^ flip));
    }
    at += 2;
  }
  tuple.remove_prefix(at);
  return part;
}

}  // namespace troupe::aggs
