#include "base/time/zone_names.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <unicode/timezone.h>
#include <unicode/tzfmt.h>
#include <unicode/tznames.h>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/time/locale_resources.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

constexpr std::array zone_name_kinds{ZoneNameKind::standard, ZoneNameKind::daylight, ZoneNameKind::generic};

/// Empty if ICU does not know the zone.
icu::UnicodeString canonical_id(const TimeZone& zone) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString id;
  icu::TimeZone::getCanonicalID(icu::UnicodeString::fromUTF8(zone.id()), id, status);
  return U_SUCCESS(status) != 0 ? id : icu::UnicodeString();
}

/// Empty where the database has only digits.
std::string abbreviation(const TimeZone& zone, ZoneNameKind kind) {
  const auto observance = zone.latest_observance(kind == ZoneNameKind::daylight);
  return observance && absl::ascii_isalpha(observance->abbreviation[0]) ? std::string(observance->abbreviation) : "";
}

/// The time zone database has made these ids links to cities, which older versions of ICU do not know.
TimeZone linked_zone(const TimeZone& zone) {
  static constexpr auto links = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"CET", "Europe/Brussels"},
      {"MET", "Europe/Brussels"},
      {"EET", "Europe/Athens"},
      {"WET", "Europe/Lisbon"},
      {"EST5EDT", "America/New_York"},
      {"CST6CDT", "America/Chicago"},
      {"MST7MDT", "America/Denver"},
      {"PST8PDT", "America/Los_Angeles"},
  });
  const std::string id = zone.id();
  for (const auto& [link, city] : links) {
    if (link == id) return TimeZone::find(city).value_or(zone);
  }
  return zone;
}

/// Java has one abbreviation for both kinds of time where the present standard time has had no daylight time with
/// letters of its own, and in Korea.
std::string java_abbreviation(const TimeZone& zone, ZoneNameKind kind) {
  std::string standard = abbreviation(zone, ZoneNameKind::standard);
  if (kind != ZoneNameKind::daylight || standard.empty() || standard == "KST") return standard;
  const auto change = zone.previous_transition(now_millis() / 1000);
  const bool observed = change && (zone.is_daylight_at(change->at - 1) || zone.is_daylight_at(change->at));
  std::string daylight = observed ? abbreviation(zone, kind) : "";
  return daylight.empty() ? standard : daylight;
}

}  // namespace

/// The CLDR's data of one locale. Like Java, it takes a zone's present names for all times.
class ZoneNames::Source {
 public:
  explicit Source(const std::string& id) : locale(id.c_str()) {
    UErrorCode status = U_ZERO_ERROR;
    format_.reset(icu::TimeZoneFormat::createInstance(locale, status));
    if (U_FAILURE(status) != 0) throw illegal_state("ICU has no names of time zones for [{}]", id);
  }

  bool is_root() const { return *locale.getLanguage() == 0; }
  bool is_english() const { return std::string_view(locale.getLanguage()) == "en"; }

  /// Empty if there is none.
  std::string name(const TimeZone& zone, ZoneNameKind kind, bool full) const {
    static constexpr std::array<std::array<UTimeZoneNameType, 3>, 2> types{
        {{UTZNM_SHORT_STANDARD, UTZNM_SHORT_DAYLIGHT, UTZNM_SHORT_GENERIC},
         {UTZNM_LONG_STANDARD, UTZNM_LONG_DAYLIGHT, UTZNM_LONG_GENERIC}}};
    icu::UnicodeString text;
    return utf8_of(names().getDisplayName(canonical_id(zone), types[full ? 1 : 0][static_cast<int>(kind)], now_, text));
  }

  /// "London Time"; empty for a zone without a city.
  std::string city_name(const TimeZone& zone, ZoneNameKind kind) const {
    icu::UnicodeString text;
    const std::string city = utf8_of(names().getExemplarLocationName(canonical_id(zone), text));
    const bool daylight = kind == ZoneNameKind::daylight;
    if (city.empty()) return {};
    if (kind == ZoneNameKind::generic) {
      return absl::StrReplaceAll(locale_texts(zone_resources, locale, "zoneStrings/regionFormat").at(0),
                                 {{"{0}", city}});
    }
    // ICU lacks the CLDR's patterns for these.
    if (is_root()) return city + (daylight ? " (+1)" : " (+0)");
    return is_english() ? city + (daylight ? " Daylight Time" : " Standard Time") : "";
  }

  std::string offset_name(int offset) const {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString text;
    return utf8_of(format_->formatOffsetLocalizedGMT(offset * 1000, text, status));
  }

  /// The zone that stands for all that keep the time of `zone`, such as New York for Eastern Time.
  TimeZone representative(const TimeZone& zone) const {
    icu::UnicodeString group;
    icu::UnicodeString id = canonical_id(zone);
    if (names().getMetaZoneID(id, now_, group).length() > 0) names().getReferenceZoneID(group, locale.getCountry(), id);
    return TimeZone::find(utf8_of(id)).value_or(zone);
  }

  const icu::Locale locale;

 private:
  const icu::TimeZoneNames& names() const { return *format_->getTimeZoneNames(); }

  std::unique_ptr<icu::TimeZoneFormat> format_;
  UDate now_ = static_cast<UDate>(now_millis());
};

ZoneNames::ZoneNames(const std::string& locale)
    : own_(std::make_unique<Source>(locale)), english_(std::make_unique<Source>("en")) {}

ZoneNames::~ZoneNames() = default;

std::string ZoneNames::name(const TimeZone& asked, ZoneNameKind kind, bool full) const {
  const TimeZone zone = linked_zone(asked);
  if (!zone.is_region() && zone.id() != "UTC" && zone.id() != "GMT") return zone.id();
  std::string found = own_->name(zone, kind, full);
  if (found.empty() && zone.is_fixed()) found = own_->name(zone, ZoneNameKind::standard, full);
  if (found.empty() && full) found = own_->city_name(zone, kind);
  // English outside America leaves out the American abbreviations on purpose.
  if (found.empty() && !full && !own_->is_root() &&
      !(own_->is_english() && !english_->name(zone, kind, full).empty())) {
    found = java_abbreviation(zone, kind);
  }
  if (!found.empty()) return found;
  const std::int64_t now = now_millis() / 1000;
  const auto observance = zone.latest_observance(kind == ZoneNameKind::daylight);
  // A daylight time that was given up is counted from the present standard time, which may have moved since.
  const bool given_up = observance && kind == ZoneNameKind::daylight && !zone.next_transition(now);
  if (given_up) return own_->offset_name(zone.offset_at(now) + 3600);
  return own_->offset_name(observance ? observance->offset : zone.offset_at(now));
}

/// Making a list reads every zone, which is too long for a slice. So whoever needs it takes the next step, and many who
/// need it at once share the work.
const ZoneNames::Meanings& ZoneNames::meanings(bool full) const {
  Listing& listing = listings_[full ? 1 : 0];
  const std::vector<std::string>& ids = TimeZone::region_ids();
  const std::size_t step_count = ids.size() * (full ? 2 : 4);
  for (; listing.steps_done < step_count; checkpoint()) {
    const Lock lock(listing.mutex);
    const std::size_t step = listing.steps_done;
    if (step == step_count) break;
    add_meanings(ids[step % ids.size()], full, static_cast<Pass>(step / ids.size()), listing.found);
    ++listing.steps_done;
  }
  return listing.found;
}

void ZoneNames::add_meanings(const std::string& id, bool full, Pass pass, Meanings& found) const {
  const auto name_of = [&](const TimeZone& zone, ZoneNameKind kind) -> std::string {
    if (pass == Pass::own) return own_->name(zone, kind, full);
    if (pass == Pass::fallback) return full ? own_->city_name(zone, kind) : english_->name(zone, kind, full);
    const bool used = kind != ZoneNameKind::daylight || zone.next_transition(now_millis() / 1000);
    return used || pass == Pass::any_abbreviation ? abbreviation(zone, kind) : "";
  };
  const auto zone = id.find('/') == std::string::npos ? std::nullopt : TimeZone::find(id);
  if (!zone) return;
  for (const ZoneNameKind kind : zone_name_kinds) {
    const std::string text = name_of(*zone, kind);
    if (text.empty() || found.contains(text)) continue;
    const TimeZone best = own_->representative(*zone);
    found.try_emplace(text, Meaning{name_of(best, kind) == text ? best : *zone, kind});
  }
}

}  // namespace troupe
