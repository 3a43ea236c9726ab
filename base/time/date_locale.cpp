#include "base/time/date_locale.hpp"

#include <absl/strings/str_replace.h>
#include <unicode/dtfmtsym.h>
#include <unicode/gregocal.h>
#include <unicode/resbund.h>
#include <unicode/smpdtfmt.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "base/time/locale_resources.hpp"
#include "base/time/zone_names.hpp"

namespace troupe {
namespace {

using Symbols = icu::DateFormatSymbols;
using Names = std::vector<std::string>;

constexpr std::array named_fields{DateField::era, DateField::quarter_of_year, DateField::month_of_year,
                                  DateField::day_of_week, DateField::am_pm_of_day};
constexpr std::size_t text_style_count = 6;

int width_of(TextStyle style) { return static_cast<int>(style) / 2; }

Names symbols_of(const Symbols& symbols, DateField field, TextStyle style) {
  const auto width = std::array{Symbols::WIDE, Symbols::ABBREVIATED, Symbols::NARROW}[width_of(style)];
  const auto context = static_cast<int>(style) % 2 == 0 ? Symbols::FORMAT : Symbols::STANDALONE;
  std::int32_t count = 0;
  const icu::UnicodeString* texts = nullptr;
  if (field == DateField::quarter_of_year) texts = symbols.getQuarters(count, context, width);
  if (field == DateField::month_of_year) texts = symbols.getMonths(count, context, width);
  if (field == DateField::day_of_week) texts = symbols.getWeekdays(count, context, width);
  if (field == DateField::am_pm_of_day) texts = symbols.getAmPmStrings(count);
  if (field == DateField::era) {
    texts = width == Symbols::WIDE     ? symbols.getEraNames(count)
            : width == Symbols::NARROW ? symbols.getNarrowEras(count)
                                       : symbols.getEras(count);
  }
  // ICU counts the days of the week from 1, on Sunday.
  const bool weekdays = field == DateField::day_of_week;
  Names names(weekdays ? 7 : count);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = utf8_of(texts[weekdays ? (i + 1) % 7 + 1 : i]);
  return names;
}

/// ICU has no public access to the rules, so each hour is printed.
std::vector<DayPeriod> day_periods_of(const icu::Locale& locale, int width) {
  UErrorCode status = U_ZERO_ERROR;
  icu::SimpleDateFormat format(icu::UnicodeString(std::array{u"mmBBBB", u"mmB", u"mmBBBBB"}[width]), locale, status);
  format.setTimeZone(*icu::TimeZone::getGMT());
  std::vector<DayPeriod> periods;
  for (int start = 0; start < 1440; start += 60) {
    icu::UnicodeString text;
    // With the minutes in the pattern, ICU does not call half past twelve noon.
    std::string name = utf8_of(format.format((start + 30) * 60'000.0, text).tempSubString(2));
    if (periods.empty() || periods.back().name != name) periods.push_back({std::move(name), start});
    periods.back().length += 60;
  }
  if (periods.size() > 1 && periods.front().name == periods.back().name) {
    periods.back().length += periods.front().length;
    periods.erase(periods.begin());
  }
  for (const auto& [key, start] : {std::pair("midnight", 0), std::pair("noon", 720)}) {
    const std::string path = fmt::format("calendar/gregorian/dayPeriod/format/{}/{}",
                                         std::array{"wide", "abbreviated", "narrow"}[width], key);
    for (std::string& name : locale_texts(nullptr, locale, path))
      periods.insert(periods.begin(), {std::move(name), start, 1});
  }
  return periods;
}

WeekRules weeks_of(const icu::Locale& locale) {
  // Java looks at the country alone, and without one, starts weeks on Sunday.
  if (*locale.getCountry() == 0) return {7, 1};
  UErrorCode status = U_ZERO_ERROR;
  const icu::GregorianCalendar calendar(*icu::TimeZone::getGMT(), icu::Locale("und", locale.getCountry()), status);
  return {(calendar.getFirstDayOfWeek(status) + 5) % 7 + 1, calendar.getMinimalDaysInFirstWeek()};
}

}  // namespace

struct DateLocale::Texts {
  explicit Texts(const std::string& id) {
    const icu::Locale locale(id.c_str());
    // The CLDR's root calls July "M07", where Java's has short English names.
    const icu::Locale naming(((id.empty() ? "en" : id) + "@calendar=gregorian").c_str());
    UErrorCode status = U_ZERO_ERROR;
    const Symbols symbols(naming, status);
    for (std::size_t field = 0; field < named_fields.size(); ++field) {
      for (std::size_t i = 0; i < text_style_count; ++i) {
        const auto style = static_cast<TextStyle>(i);
        names[field][i] =
            symbols_of(symbols, named_fields[field], id.empty() ? std::max(style, TextStyle::brief) : style);
      }
    }
    for (int width = 0; width < 3; ++width) {
      periods[width] =
          id.empty() ? std::vector<DayPeriod>{{"AM", 0, 720}, {"PM", 720, 720}} : day_periods_of(naming, width);
    }
    if (id.empty()) {
      names[0].fill({"BCE", "CE"});
      names[1][3] = {"1", "2", "3", "4"};
      names[2][4] = names[2][5] = {"1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12"};
    }
    gmt = locale_texts(zone_resources, locale, "zoneStrings/gmtZeroFormat").at(0);
    patterns = locale_texts(nullptr, locale, "calendar/gregorian/DateTimePatterns");
  }

  std::array<std::array<Names, text_style_count>, named_fields.size()> names;
  std::array<std::vector<DayPeriod>, 3> periods;
  std::string gmt;
  /// By style: four for times, four for dates, a default, and four that join the two.
  Names patterns;
};

/// Loads nothing until a name is asked for.
class DateLocale::Data {
 public:
  explicit Data(std::string id) : id(std::move(id)) {}

  /// That of the nearest locale that ICU has, so there are only so many.
  static Data* find(icu::Locale locale) {
    static std::map<std::string, Data> all = [] {
      std::map<std::string, Data> each;
      std::int32_t count = 0;
      const icu::Locale* available = icu::Locale::getAvailableLocales(count);
      for (std::int32_t i = 0; i < count; ++i) each.try_emplace(available[i].getName(), available[i].getName());
      return each;
    }();
    if (*locale.getLanguage() == 0) return root();
    UErrorCode status = U_ZERO_ERROR;
    locale.addLikelySubtags(status);
    const std::string language = locale.getLanguage();
    const std::string scripted = language + '_' + locale.getScript();
    for (const std::string& id :
         {scripted + '_' + locale.getCountry(), language + '_' + locale.getCountry(), scripted, language}) {
      if (const auto found = all.find(id); found != all.end()) return &found->second;
    }
    return root();
  }

  static Data* root() {
    static Data data("");
    return &data;
  }

  const Texts& texts() { return loaded(texts_, loading_texts_); }
  const ZoneNames& zones() { return loaded(zones_, loading_zones_); }

  const std::string id;

 private:
  template <class T>
  const T& loaded(std::unique_ptr<const T>& slot, std::once_flag& once) {
    std::call_once(once, [&] { slot = std::make_unique<const T>(id); });
    return *slot;
  }

  std::once_flag loading_texts_;
  std::once_flag loading_zones_;
  std::unique_ptr<const Texts> texts_;
  std::unique_ptr<const ZoneNames> zones_;
};

DateLocale::DateLocale() : data_(Data::root()) {}

DateLocale::DateLocale(std::string_view id) : DateLocale() {
  if (id.empty()) return;
  // Language, script and country come first, and nothing else counts.
  const icu::Locale locale(std::string(id.substr(0, ULOC_FULLNAME_CAPACITY)).c_str());
  data_ = Data::find(locale);
  if (!is_root() || *locale.getCountry() != 0) weeks_ = weeks_of(locale);
}

bool DateLocale::is_root() const { return data_->id.empty(); }

std::span<const std::string> DateLocale::names(DateField field, TextStyle style) const {
  const auto* const found = std::ranges::find(named_fields, field);
  if (found == named_fields.end()) return {};
  return data_->texts().names[found - named_fields.begin()][static_cast<std::size_t>(style)];
}

std::span<const DayPeriod> DateLocale::day_periods(TextStyle style) const {
  return data_->texts().periods[width_of(style)];
}

std::string_view DateLocale::gmt() const { return data_->texts().gmt; }

std::string DateLocale::pattern(std::optional<FormatStyle> date, std::optional<FormatStyle> time) const {
  const auto at = [&](std::size_t first, std::optional<FormatStyle> style) -> const std::string& {
    return data_->texts().patterns.at(first + static_cast<std::size_t>(style.value_or(FormatStyle::full)));
  };
  if (!date || !time) return date ? at(4, date) : at(0, time);
  return absl::StrReplaceAll(at(9, date), {{"{0}", at(0, time)}, {"{1}", at(4, date)}});
}

const ZoneNames& DateLocale::zone_names() const { return data_->zones(); }

}  // namespace troupe
