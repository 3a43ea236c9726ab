#include "base/time/epoch_count.hpp"

#include <absl/strings/ascii.h>

#include "base/number_text.hpp"
#include "base/time/date_fields.hpp"

namespace troupe {

std::optional<Instant> parse_epoch(std::string_view text, std::int64_t unit_nanos, bool round_up) {
  const std::size_t dot = text.find('.');
  const auto units = parse_number<std::int64_t>(text.substr(0, dot));
  if (!units) return std::nullopt;
  std::int64_t nanos = round_up ? unit_nanos - 1 : 0;
  if (dot != std::string_view::npos) {
    nanos = 0;
    std::int64_t place = unit_nanos;
    for (const char digit : text.substr(dot + 1)) {
      place /= 10;
      if (place == 0 || !absl::ascii_isdigit(digit)) return std::nullopt;
      nanos += (digit - '0') * (text[0] == '-' ? -place : place);
    }
  }
  const std::int64_t per_second = nanos_per_second / unit_nanos;
  const std::int64_t seconds = floor_div(*units, per_second);
  if (!field_range(DateField::instant_seconds).contains(seconds)) return std::nullopt;
  Instant instant = Instant::from_nanos(floor_mod(*units, per_second) * unit_nanos + nanos);
  instant.seconds += seconds;
  return instant;
}

std::string print_epoch(Instant instant, std::int64_t unit_nanos) {
  const __int128 total = static_cast<__int128>(instant.seconds) * nanos_per_second + instant.nanos;
  const __int128 size = total < 0 ? -total : total;
  std::string text = (total < 0 ? "-" : "") + std::to_string(static_cast<std::uint64_t>(size / unit_nanos));
  if (const auto rest = static_cast<std::int64_t>(size % unit_nanos); rest != 0) {
    text += '.' + std::to_string(unit_nanos + rest).substr(1);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

}  // namespace troupe
