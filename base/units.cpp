#include "base/units.hpp"

#include <absl/strings/ascii.h>

#include <array>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

struct Unit {
  std::string_view suffix;
  std::int64_t size;
};

constexpr std::int64_t second = 1'000'000'000;
constexpr std::array<Unit, 7> time_units{{{"nanos", 1},
                                          {"micros", 1'000},
                                          {"ms", 1'000'000},
                                          {"s", second},
                                          {"m", 60 * second},
                                          {"h", 3'600 * second},
                                          {"d", 86'400 * second}}};
constexpr std::array<Unit, 6> byte_units{
    {{"b", 1}, {"kb", 1LL << 10}, {"mb", 1LL << 20}, {"gb", 1LL << 30}, {"tb", 1LL << 40}, {"pb", 1LL << 50}}};

/// Amounts past 2^62 are cut there, which leaves room to add a clock's reading.
std::optional<std::int64_t> parse_amount(std::string_view text, std::span<const Unit> units, bool fractions) {
  if (text == "-1" || text == "0") return parse_number<std::int64_t>(text);
  const std::size_t split = std::min(text.find_first_not_of("0123456789.-"), text.size());
  const std::string suffix = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(text.substr(split))));
  const auto number = parse_number<long double>(text.substr(0, split));
  if (!number || (*number < 0 && *number != -1) || (!fractions && text.find('.') != std::string_view::npos)) return {};
  for (const Unit& unit : units) {
    if (suffix == unit.suffix || (unit.suffix.ends_with('b') && suffix + "b" == unit.suffix && !suffix.empty())) {
      return static_cast<std::int64_t>(std::min(*number * unit.size, 0x1p62L));
    }
  }
  return std::nullopt;
}

std::string amount_text(std::int64_t amount, std::span<const Unit> units) {
  const Unit* best = &units.front();
  for (const Unit& unit : units) {
    if (amount >= unit.size) best = &unit;
  }
  const std::int64_t tenths = amount % best->size * 10 / best->size;
  return fmt::format("{}{}{}", amount / best->size, tenths == 0 ? "" : fmt::format(".{}", tenths), best->suffix);
}

}  // namespace

std::chrono::nanoseconds parse_duration(std::string_view text, std::string_view name) {
  if (text.ends_with('M')) {
    throw illegal_argument(
        "failed to parse setting [{}] with value [{}] as a time value: [m] is minutes, and months "
        "have no unit; write days",
        name, text);
  }
  if (const auto nanos = parse_amount(text, time_units, false)) return std::chrono::nanoseconds(*nanos);
  throw illegal_argument(
      "failed to parse setting [{}] with value [{}] as a time value: unit is missing or unrecognized", name, text);
}

std::int64_t parse_byte_size(std::string_view text, std::string_view name) {
  if (const auto bytes = parse_amount(text, byte_units, true)) return *bytes;
  throw parse_error("failed to parse setting [{}] with value [{}] as a size in bytes: unit is missing or unrecognized",
                    name, text);
}

std::string duration_text(std::chrono::nanoseconds duration) {
  if (duration.count() <= 0) return duration.count() == 0 ? "0s" : "-1";
  return amount_text(duration.count(), time_units);
}

std::string byte_size_text(std::uint64_t bytes) { return amount_text(static_cast<std::int64_t>(bytes), byte_units); }

std::int64_t now_millis() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

}  // namespace troupe
