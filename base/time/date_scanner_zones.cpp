// Reads offsets, and the ids and names of zones.

#include <algorithm>

#include "base/time/date_scanner.hpp"

namespace troupe {

std::optional<int> DateScanner::signed_offset(const DateElement& form) {
  const std::string_view before = rest_;
  const bool negative = rest_.starts_with('-');
  if (!negative && !rest_.starts_with('+')) return std::nullopt;
  rest_.remove_prefix(1);
  const bool any_form = tolerance_ != Tolerance::none;
  const bool any_length = any_form || !strict_;
  const bool colons = any_form || (!strict_ && form.most == 1) ? rest_.find(':') <= 2 : form.colons;
  int seconds = 0;
  int parts = 0;
  for (int unit = 3600; parts < (any_length ? 3 : form.most); ++parts, unit /= 60) {
    const std::string_view part_start = rest_;
    const int count = parts > 0 && colons && !skip(":") ? 0 : digits_ahead(2);
    const auto value = static_cast<int>(take_digits(count));
    if (count < (parts == 0 && form.short_hours ? 1 : 2) || value > (parts == 0 ? 23 : 59)) {
      rest_ = part_start;
      break;
    }
    seconds += value * unit;
  }
  if (parts >= (any_length ? 1 : form.least)) return negative ? -seconds : seconds;
  rest_ = before;
  return std::nullopt;
}

std::optional<int> DateScanner::offset(const DateElement& element) {
  if (element.kind == DateElement::Kind::gmt_offset) {
    if (!skip(locale_.gmt())) return std::nullopt;
    return rest_.starts_with('+') || rest_.starts_with('-') ? signed_offset(element) : 0;
  }
  if (tolerance_ == Tolerance::none && skip(element.text)) return 0;
  if (const auto seconds = signed_offset(element)) return seconds;
  const bool zero = element.text.empty() || (tolerance_ != Tolerance::none && !rest_.starts_with("Zulu") && skip("Z"));
  return zero ? std::optional(0) : std::nullopt;
}

bool DateScanner::offset_field(const DateElement& element) {
  if (const auto seconds = offset(element)) return parsed_.fields.add(DateField::offset_seconds, *seconds);
  return tolerance_ == Tolerance::named && zone(element);
}

bool DateScanner::prefixed_zone(std::string_view prefix) {
  const std::optional<int> seconds = signed_offset(
      {.least = 2, .most = 3, .colons = true, .short_hours = tolerance_ != Tolerance::none && !prefix.empty()});
  if (seconds ? std::abs(*seconds) > max_zone_offset : prefix.empty()) return false;
  parsed_.zone = TimeZone::prefixed(prefix, seconds.value_or(0));
  return true;
}

bool DateScanner::zone(const DateElement& element) {
  if (rest_.empty()) return false;
  if (rest_[0] == '+' || rest_[0] == '-') return prefixed_zone("");
  for (const std::string_view prefix : {"UTC", "GMT", "UT"}) {
    if (!rest_.starts_with("GMT0") && skip(prefix)) return prefixed_zone(prefix);
  }
  // The longest id or name counts, and of two that are equal, the name: "EST" is New York's time. Both lists are
  // sorted, so only those that start with the right letter are tried.
  const std::string_view first = case_sensitive_ ? rest_.substr(0, 1) : "";
  std::size_t longest = 0;
  const std::vector<std::string>& ids = TimeZone::region_ids();
  const std::string* best_id = nullptr;
  for (auto id = std::lower_bound(ids.begin(), ids.end(), first); id != ids.end() && id->starts_with(first); ++id) {
    ++zones_tried_;
    if (const std::size_t size = match(*id); size > longest) std::tie(longest, best_id) = std::pair(size, &*id);
  }
  const ZoneNames::Meaning* best_name = nullptr;
  if (element.kind == DateElement::Kind::zone_name || element.kind == DateElement::Kind::generic_zone_name) {
    // When lenient, a name of either length will do.
    for (const bool full : {false, true}) {
      if (strict_ && full != (element.style < TextStyle::brief)) continue;
      const ZoneNames::Meanings& names = locale_.zone_names().meanings(full);
      for (auto name = names.lower_bound(first); name != names.end() && name->first.starts_with(first); ++name) {
        ++zones_tried_;
        const std::size_t size = match(name->first);
        if (size > 0 && size >= longest) std::tie(longest, best_name) = std::pair(size, &name->second);
      }
    }
  }
  if (longest == 0 && !skip("Z")) return false;
  rest_.remove_prefix(longest);
  parsed_.zone = best_name != nullptr ? best_name->zone : TimeZone::find(best_id != nullptr ? *best_id : "Z");
  parsed_.zone_name_kind = best_name != nullptr ? std::optional(best_name->kind) : std::nullopt;
  return parsed_.zone.has_value();
}

}  // namespace troupe
