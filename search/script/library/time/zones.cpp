// `ZoneId` and `ZoneOffset`.

#include <absl/strings/ascii.h>

#include <algorithm>

#include "search/script/library/time/time_library.hpp"
#include "search/script/library/time/zone_aliases.hpp"

namespace troupe::painless {
namespace {

Value zone_of_id(const Call& c) {
  std::string_view id = c.text(0);
  if (const MapNode* alias = c.size() > 1 ? c.map(1).find(c[0], c.meter()) : nullptr;
      alias != nullptr && !alias->value.is_null()) {
    id = convert(alias->value, Type::string).text();
  }
  if (const auto zone = TimeZone::find(id)) return zone_value(c, *zone);
  const auto in_region = [](char letter) {
    return absl::ascii_isalnum(letter) || std::string_view("~/._+-").find(letter) != std::string_view::npos;
  };
  const bool prefixed = (id.starts_with("UT") || id.starts_with("GMT")) && id.find_first_of("+-") <= 3;
  if (id.size() < 2 || prefixed || !absl::ascii_isalpha(id[0]) || !std::ranges::all_of(id, in_region)) {
    throw date_error("Invalid ID for ZoneId, invalid format: {}", id);
  }
  fail(zone_rules_exception, fmt::format("Unknown time-zone ID: {}", id));
}

Value short_zone_ids(const Call& c) {
  Map& ids = make_map(c.heap());
  for (const auto& [alias, id] : zone_aliases) ids.put(Value::of_text(alias), Value::of_text(id), c.meter());
  return Value::of_object(Type::map, &ids);
}

Value offset_of_id(const Call& c) {
  const auto zone = TimeZone::find(c.text(0));
  if (!zone || !zone->is_offset()) throw date_error("Invalid ID for ZoneOffset, invalid format: {}", c.text(0));
  return zone_value(c, *zone);
}

Value offset_value(const Call& c, std::int64_t seconds) {
  if (std::abs(seconds) > max_zone_offset) throw date_error("Zone offset not in valid range: -18:00 to +18:00");
  return zone_value(c, TimeZone::fixed(static_cast<int>(seconds)));
}

Value offset_of_parts(const Call& c) {
  std::int64_t seconds = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::int64_t part = i < c.size() ? c.integer(i) : 0;
    if (std::abs(part) > 59 || part * seconds < 0) {
      throw date_error("Zone offset parts must be in the range -59 to 59, and have the same sign: {}", part);
    }
    seconds = seconds * 60 + part;
  }
  return offset_value(c, seconds);
}

Value prefixed_offset(const Call& c) {
  const auto zone = TimeZone::prefixed(c.text(0), offset_of(c[1]).offset_at(0));
  if (!zone) throw illegal_argument("prefix should be GMT, UTC or UT, is: {}", c.text(0));
  return zone_value(c, *zone);
}

Value found_zone(const Call& c, const std::optional<TimeZone>& zone) {
  if (!zone) throw date_error("Unable to obtain a zone from TemporalAccessor");
  return zone_value(c, *zone);
}

Value zone_display_name(const Call& c) {
  const DateElement name{.kind = DateElement::Kind::zone_name, .style = text_style_at(c, 1)};
  c.meter().spend(date_text_steps);
  return c.heap().copy(print_date({&name, 1}, {.zone = zone_at(c, 0)}, date_locale(c, locale_at(c, 2))));
}

constexpr Builtin zone_table[] = {
    {"ZoneId.of/1|ZoneId.of/2", no_receiver, zone_of_id},
    {"ZoneId.SHORT_IDS", no_receiver, short_zone_ids},
    {"ZoneId.ofOffset/2", no_receiver, prefixed_offset},
    {"ZoneId.from/1", no_receiver, [](const Call& c) { return found_zone(c, accessor_of(c[0]).zone_or_offset()); }},
    {"ZoneId.systemDefault/0", no_receiver, [](const Call& c) { return zone_value(c, default_zone()); }},
    {"getId/0", "ZoneId", [](const Call& c) { return c.heap().copy(zone_at(c, 0).id()); }, Type::string},
    {"getDisplayName/2", "ZoneId", zone_display_name, Type::string},
    {"normalized/0", "ZoneId",
     [](const Call& c) { return zone_at(c, 0).is_fixed() ? offset_value(c, zone_at(c, 0).offset_at(0)) : c[0]; }},

    {"ZoneOffset.UTC", no_receiver,
     [](const Call&) {
       static const ZoneObject utc{TimeZone()};
       return object_value(utc);
     }},
    {"ZoneOffset.MIN", no_receiver, [](const Call& c) { return offset_value(c, -max_zone_offset); }},
    {"ZoneOffset.MAX", no_receiver, [](const Call& c) { return offset_value(c, max_zone_offset); }},
    {"ZoneOffset.of/1", no_receiver, offset_of_id},
    {"ZoneOffset.ofHours/1|ZoneOffset.ofHoursMinutes/2|ZoneOffset.ofHoursMinutesSeconds/3", no_receiver,
     offset_of_parts},
    {"ZoneOffset.ofTotalSeconds/1", no_receiver, [](const Call& c) { return offset_value(c, c.integer(0)); }},
    {"ZoneOffset.from/1", no_receiver, [](const Call& c) { return found_zone(c, offset_in(accessor_of(c[0]))); }},
    {"getTotalSeconds/0", "ZoneOffset", [](const Call& c) { return Value::of_int(zone_at(c, 0).offset_at(0)); },
     Type::int32},
};

}  // namespace

std::int32_t ZoneObject::hash_code(Meter& meter) const {
  return value.is_offset() ? value.offset_at(0) : painless::hash_code(Value::of_text(value.id()), meter);
}

int ZoneObject::compare_to(const Object& other) const {
  if (!value.is_offset()) return Object::compare_to(other);
  return offset_of(object_value(other)).offset_at(0) - value.offset_at(0);
}

const TimeZone& offset_of(Value value) {
  const auto* zone = object_if<ZoneObject>(value);
  if (zone == nullptr || !zone->value.is_offset()) fail_cast(value, ZoneObject::offset_class.name);
  return zone->value;
}

std::optional<TimeZone> offset_in(Temporal source) {
  if (source.has(DateField::offset_seconds) || (source.zone && !source.zone->is_offset())) source.zone.reset();
  return source.zone_or_offset();
}

TimeZone default_zone() { return TimeZone::find("Etc/UTC").value_or(TimeZone()); }

Package zone_package() { return {{zone_table}, {&ZoneObject::region_class, &ZoneObject::offset_class}}; }

}  // namespace troupe::painless
