#include "base/time/common_iso.hpp"

#include <absl/strings/ascii.h>

namespace troupe {
namespace {

/// The number that the two digits at `at` make, if it is at most `most` and stands after `before`; else -1.
int pair_after(std::string_view text, std::size_t at, char before, int most) {
  if (text[at - 1] != before || !absl::ascii_isdigit(text[at]) || !absl::ascii_isdigit(text[at + 1])) return -1;
  const int value = (text[at] - '0') * 10 + (text[at + 1] - '0');
  return value <= most ? value : -1;
}

}  // namespace

std::optional<Instant> parse_common_iso(std::string_view text, const TimeZone& zone, char separator) {
  if ((text.size() != 10 && text.size() < 19) || text[4] != '-') return std::nullopt;
  CivilTime time{0, pair_after(text, 5, '-', 12), pair_after(text, 8, '-', 31)};
  for (const char digit : text.substr(0, 4)) {
    if (!absl::ascii_isdigit(digit)) return std::nullopt;
    time.year = time.year * 10 + (digit - '0');
  }
  if (time.year < 1 || time.month < 1 || time.day < 1 || time.day > days_in_month(time.year, time.month))
    return std::nullopt;
  if (text.size() == 10) return zone.to_instant(time);

  time.hour = pair_after(text, 11, separator, 23);
  time.minute = pair_after(text, 14, ':', 59);
  time.second = pair_after(text, 17, ':', 59);
  if (time.hour < 0 || time.minute < 0 || time.second < 0) return std::nullopt;
  text.remove_prefix(19);
  if (text.starts_with('.')) {
    std::size_t end = 1;
    for (std::int32_t place = 100'000'000; place > 0 && end < text.size() && absl::ascii_isdigit(text[end]);
         place /= 10) {
      time.nanos += (text[end++] - '0') * place;
    }
    if (end == 1) return std::nullopt;
    text.remove_prefix(end);
  }
  if (text.empty()) return zone.to_instant(time);
  if (text == "Z") return time.to_local();
  if (text.size() != 6) return std::nullopt;
  const bool negative = text[0] == '-';
  const int hours = pair_after(text, 1, negative ? '-' : '+', 17);
  const int minutes = pair_after(text, 4, ':', 59);
  if (hours < 0 || minutes < 0) return std::nullopt;
  const int offset = (hours * 60 + minutes) * 60;
  return TimeZone::fixed(negative ? -offset : offset).to_instant(time);
}

std::optional<std::string> print_common_iso(Instant instant, const TimeZone& zone) {
  const int offset = zone.offset_at(instant.seconds);
  const CivilTime time = CivilTime::from_local({instant.seconds + offset, instant.nanos});
  if (time.year < 0 || time.year > 9999 || offset % 60 != 0) return std::nullopt;
  std::string text = offset == 0 ? "0000-00-00T00:00:00.000Z" : "0000-00-00T00:00:00.000+00:00";
  const auto put = [&](std::size_t last, std::int64_t value) {
    for (; value != 0; value /= 10) text[last--] = static_cast<char>('0' + value % 10);
  };
  put(3, time.year);
  put(6, time.month);
  put(9, time.day);
  put(12, time.hour);
  put(15, time.minute);
  put(18, time.second);
  put(22, time.nanos / 1'000'000);
  if (offset < 0) text[23] = '-';
  put(25, std::abs(offset) / 3600);
  put(28, std::abs(offset) / 60 % 60);
  return text;
}

}  // namespace troupe
