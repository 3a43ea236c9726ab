#include "cli/schema/field_profile.hpp"

#include <absl/strings/match.h>

#include <algorithm>

#include "base/number_text.hpp"
#include "base/utf8.hpp"
#include "cli/values/written_number.hpp"

namespace troupe {

void ExampleValue::offer(std::string_view value, std::uint64_t its_line) {
  if (line != 0) return;
  const std::size_t size = utf8::boundary_from(value, 48);
  text = value.substr(0, size);
  if (size < value.size()) text += "…";
  line = its_line;
}

void FieldProfile::add_text(std::string_view text, std::uint64_t line) {
  longest = std::max(longest, text.size());
  text = without_padding(text);
  if (text.empty()) return;
  if (marks_no_value(text)) {
    ++absent;
    return first_absent.offer(text, line);
  }
  ++values;
  first.offer(text, line);
  booleans += static_cast<std::uint64_t>(read_boolean(text).has_value());
  try_as_number(text, line);
  try_as_date(text, line);
}

void FieldProfile::add_json_number(std::string_view text, std::uint64_t line) {
  ++values;
  ++numbers;
  first.offer(text, line);
  not_a_date.offer(text, line);
  for (std::uint64_t& count : numbers_with) ++count;
  if (text.find_first_of(".eE") != std::string_view::npos) {
    has_fraction_with = {true, true};
  } else if (!parse_number<std::int64_t>(text)) {
    code.offer(text, line);
  }
}

void FieldProfile::try_as_number(std::string_view text, std::uint64_t line) {
  const bool has_mark = std::any_of(text.begin(), text.end(), [](char c) { return c == '.' || c == ','; });
  const auto with_point = read_number(text, '.');
  const std::array readings{with_point, has_mark ? read_number(text, ',') : with_point};
  if (!readings[0] && !readings[1]) return not_a_number.offer(text, line);
  ++numbers;
  if (readings[0] && readings[1] && has_mark) two_way_number.offer(text, line);
  for (std::size_t mark = 0; mark < readings.size(); ++mark) {
    if (!readings[mark]) continue;
    ++numbers_with[mark];
    has_fraction_with[mark] |= !readings[mark]->is_whole;
    if (readings[mark]->is_code || readings[mark]->is_long) code.offer(text, line);
  }
}

void FieldProfile::try_as_date(std::string_view text, std::uint64_t line) {
  const auto date = WrittenDate::read(text);
  if (!date) return not_a_date.offer(text, line);
  std::optional<CivilTime> earlier;
  for (std::size_t order = 0; order < date_orders.size(); ++order) {
    const auto civil = date->in_order(date_orders[order]);
    if (!civil) continue;
    ++dates_in[order];
    if (earlier && *earlier != *civil) two_way_date.offer(text, line);
    earlier = civil;
  }
  if (!earlier) return not_a_date.offer(text, line);
  ++dates;
  has_time_without_zone |= date->has_time && !date->offset;
  if (json_strings > 0 && date->known_order == DateOrder::ymd) {
    const std::string iso = *date->to_iso(DateOrder::ymd, std::nullopt);
    const bool spells_utc_out = iso.ends_with('Z') && text == iso.substr(0, iso.size() - 1) + "+00:00";
    iso_dates += static_cast<std::uint64_t>(text == iso || spells_utc_out);
  }
}

std::string_view without_padding(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::optional<bool> read_boolean(std::string_view text) {
  if (text.size() == 4 && absl::EqualsIgnoreCase({text.data(), 4}, "true")) return true;
  if (text.size() == 5 && absl::EqualsIgnoreCase({text.data(), 5}, "false")) return false;
  return std::nullopt;
}

}  // namespace troupe
