#include <algorithm>

#include "base/units.hpp"
#include "search/script/library/time/legacy/legacy.hpp"
#include "search/script/library/time/zone_aliases.hpp"

namespace troupe::painless {
namespace {

/// As in Java, an id that is not known means GMT.
Value legacy_zone_of_id(const Call& c) {
  std::string id(c.text(0));
  if (const auto* alias = std::ranges::find(zone_aliases, id, &ZoneAlias::first); alias != zone_aliases.end()) {
    return make_object<LegacyZone>(c.heap(), TimeZone::parse(alias->second), alias->first);
  }
  // "GMT+9:00" and "GMT+900" have one digit of hours.
  if (id.starts_with("GMT") && (id.find(':') == 5 || id.size() == 7)) id.insert(4, 1, '0');
  const auto zone = TimeZone::find(id);
  const bool known = zone && (zone->is_region() || id == "UTC" || id.starts_with("GMT"));
  return make_object<LegacyZone>(c.heap(), known ? *zone : TimeZone::parse("GMT"));
}

const TimeZone& this_zone(const Call& c) { return c.object<LegacyZone>(0).zone; }
std::int64_t seconds_of(std::int64_t millis) { return floor_div(millis, 1000); }

/// What daylight time adds in the coming year, in seconds.
int coming_saving(const TimeZone& zone) {
  const std::int64_t now = seconds_of(now_millis());
  const auto next = zone.next_transition(now);
  const auto saving = [&](std::int64_t at) { return zone.offset_at(at) - zone.standard_offset_at(at); };
  return next ? std::max(saving(now), saving(next->at)) : 0;
}

constexpr int long_name_style = 1;

Value legacy_zone_name(const Call& c) {
  const bool styled = c.size() > 2;
  const int style = styled ? c.integer(2) : long_name_style;
  if (style != 0 && style != long_name_style) throw illegal_argument("Illegal style: {}", style);
  const bool daylight = styled && convert(c[1], Type::boolean).bits != 0;
  const ZoneNames& names = date_locale(c, locale_at(c, styled ? 3 : 1)).zone_names();
  c.meter().spend(date_text_steps);
  return c.heap().copy(
      names.name(this_zone(c), daylight ? ZoneNameKind::daylight : ZoneNameKind::standard, style == long_name_style));
}

constexpr Builtin legacy_zone_table[] = {
    int_constant<0>("TimeZone.SHORT"),
    int_constant<long_name_style>("TimeZone.LONG"),
    {"TimeZone.getTimeZone/1", no_receiver, legacy_zone_of_id},
    {"TimeZone.getDefault/0", no_receiver, [](const Call& c) { return make_object<LegacyZone>(c.heap()); }},
    {"clone/0", "TimeZone", [](const Call& c) { return make_object<LegacyZone>(c.heap(), c.object<LegacyZone>(0)); }},
    {"getID/0", "TimeZone", [](const Call& c) { return c.heap().copy(c.object<LegacyZone>(0).id()); }, Type::string},
    {"toZoneId/0", "TimeZone", [](const Call& c) { return zone_value(c, this_zone(c)); }},
    {"getDisplayName/0|getDisplayName/1|getDisplayName/2|getDisplayName/3", "TimeZone", legacy_zone_name, Type::string},
    {"getOffset/1", "TimeZone",
     [](const Call& c) { return Value::of_int(c.object<LegacyZone>(0).offset_at(c.wide(1)) * 1000L); }, Type::int32},
    {"getRawOffset/0", "TimeZone",
     [](const Call& c) { return Value::of_int(this_zone(c).standard_offset_at(seconds_of(now_millis())) * 1000L); },
     Type::int32},
    {"getDSTSavings/0", "TimeZone", [](const Call& c) { return Value::of_int(coming_saving(this_zone(c)) * 1000L); },
     Type::int32},
    {"useDaylightTime/0|observesDaylightTime/0", "TimeZone",
     [](const Call& c) { return Value::of_bool(coming_saving(this_zone(c)) != 0); }, Type::boolean},
    {"inDaylightTime/1", "TimeZone",
     [](const Call& c) {
       return Value::of_bool(this_zone(c).is_daylight_at(seconds_of(c.object<LegacyDate>(1).millis)));
     },
     Type::boolean},
};

}  // namespace

LegacyZone::LegacyZone(const TimeZone& zone, std::string_view alias) : zone(zone), alias(alias) {
  if (zone.is_offset()) this->zone = TimeZone::parse(zone == TimeZone() ? "UTC" : "GMT" + zone.id());
}

TimeZone LegacyZone::rules_at(std::int64_t millis) const {
  constexpr std::int64_t start_of_1900 = -2'208'988'800'000;
  return millis >= start_of_1900 ? zone : TimeZone::fixed(zone.standard_offset_at(seconds_of(now_millis())));
}

bool LegacyZone::equals(const Object& other, Meter& /*meter*/) const {
  return &other.java_class() == &object_class && id() == static_cast<const LegacyZone&>(other).id();
}

Package legacy_zone_package() { return {{legacy_zone_table}, {&LegacyZone::object_class}}; }

}  // namespace troupe::painless
