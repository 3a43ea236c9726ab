#include "actors/services/documents/generated_ids.hpp"

#include <atomic>
#include <cstdint>
#include <random>
#include <string_view>

#include "base/units.hpp"

namespace troupe {
namespace {

/// The digits of base64url, in the order of their bytes.
void append_id_digits(std::string& out, std::uint64_t value, int digits) {
  constexpr std::string_view alphabet = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
  while (digits-- > 0) out.push_back(alphabet[(value >> (6 * digits)) % alphabet.size()]);
}

}  // namespace

std::string generate_ids(std::size_t count) {
  // An id is the time of the process's first id, a random number that tells processes apart, and a counter.
  static const std::string process = [] {
    std::string prefix;
    append_id_digits(prefix, now_millis(), 7);
    append_id_digits(prefix, std::random_device()(), 5);
    return prefix;
  }();
  static std::atomic<std::uint64_t> counter = 0;

  std::string ids;
  ids.reserve(count * generated_id_bytes);
  const std::uint64_t first = counter.fetch_add(count);
  for (std::size_t i = 0; i < count; ++i) append_id_digits(ids.append(process), first + i, 8);
  return ids;
}

}  // namespace troupe
