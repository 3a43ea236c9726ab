// What a script calls of `Calendar` and `GregorianCalendar`.

#include "base/units.hpp"
#include "search/script/library/time/legacy/calendar.hpp"
#include "search/script/library/time/temporal_arguments.hpp"

namespace troupe::painless {
namespace {

constexpr int short_style = 1;
constexpr int long_style = 2;
constexpr int narrow_style = 4;
constexpr int standalone_style = 0x8000;

Calendar& this_calendar(const Call& c) {
  c.meter().spend(2 * date_text_steps);
  return c.object<Calendar>(0);
}

Calendar::Field field_argument(const Call& c) { return Calendar::field_numbered(c.integer(1)); }

Value present_calendar(const Call& c) {
  const LegacyZone zone = c.size() > 0 ? c.object<LegacyZone>(0) : LegacyZone();
  return make_object<Calendar>(c.heap(), now_millis(), zone, date_locale(c, locale_at(c, 1)).weeks());
}

/// From the arguments at `first`: the year, the month, the day, and perhaps the hour, the minute and the second.
void set_in_order(const Call& c, Calendar& calendar, std::size_t first) {
  constexpr std::array fields{UCAL_YEAR, UCAL_MONTH, UCAL_DATE, UCAL_HOUR_OF_DAY, UCAL_MINUTE, UCAL_SECOND};
  for (std::size_t i = first; i < c.size(); ++i) calendar.set(fields[i - first], c.integer(i));
}

Value calendar_of_numbers(const Call& c) {
  Calendar calendar(0, LegacyZone(), date_locale(c, Locale::standard()).weeks());
  calendar.clear();
  set_in_order(c, calendar, 0);
  return make_object<Calendar>(c.heap(), calendar);
}

Value calendar_of_zoned(const Call& c) {
  const TemporalObject& zoned = temporal_as(TemporalKind::zoned, c[0]);
  return make_object<Calendar>(c.heap(), zoned.instant().to_millis(), LegacyZone(zoned.zone()), WeekRules());
}

/// Null for a field that has no names.
Value calendar_name(const Call& c) {
  const int width = c.integer(2) & ~standalone_style;
  if (width != short_style && width != long_style && width != narrow_style)
    throw illegal_argument("Illegal style: {}", c.integer(2));
  const TextStyle plain = width == long_style    ? TextStyle::full
                          : width == short_style ? TextStyle::brief
                                                 : TextStyle::narrow;
  const auto style = static_cast<TextStyle>(static_cast<int>(plain) + (width == c.integer(2) ? 0 : 1));
  const DateLocale& locale = date_locale(c, locale_at(c, 3));
  const std::int32_t value = this_calendar(c).get(field_argument(c));
  switch (field_argument(c)) {  // clang-format off
    case UCAL_ERA: return Value::of_text(locale.names(DateField::era, style)[value]);
    case UCAL_MONTH: return Value::of_text(locale.names(DateField::month_of_year, style)[value]);
    case UCAL_DAY_OF_WEEK: return Value::of_text(locale.names(DateField::day_of_week, style)[(value + 5) % 7]);
    case UCAL_AM_PM: return Value::of_text(locale.names(DateField::am_pm_of_day, style)[value]);
    default: return {};
  }  // clang-format on
}

/// The field of `getActualMaximum`.
Calendar::Field bounded_field(const Call& c) {
  const Calendar::Field field = field_argument(c);
  if (field == UCAL_YEAR || field >= UCAL_ZONE_OFFSET) {
    fail(unsupported_operation_exception, "A [Calendar] does not give the greatest value of its year or its offsets");
  }
  return field;
}

template <int sign>
Value calendar_order(const Call& c) {
  const auto* other = object_if<Calendar>(c[1]);
  return Value::of_bool(other != nullptr && this_calendar(c).compare_to(*other) == sign);
}

/// A method without a result.
template <void (*change)(const Call&, Calendar&)>
constexpr Builtin changing(std::string_view signature) {
  return {signature, "Calendar", [](const Call& c) {
            change(c, this_calendar(c));
            return Value();
          }};
}

void set_field(const Call& c, Calendar& calendar) { calendar.set(field_argument(c), c.integer(2)); }
void set_date(const Call& c, Calendar& calendar) { set_in_order(c, calendar, 1); }
void set_week_date(const Call& c, Calendar& calendar) {
  calendar.set_week_date(c.integer(1), c.integer(2), c.integer(3));
}
void clear_all(const Call& /*call*/, Calendar& calendar) { calendar.clear(); }
void clear_field(const Call& c, Calendar& calendar) { calendar.clear(field_argument(c)); }
void add_to_field(const Call& c, Calendar& calendar) { calendar.add(field_argument(c), c.integer(2)); }
void roll_field(const Call& c, Calendar& calendar) { calendar.roll(field_argument(c), c.integer(2)); }
void set_time(const Call& c, Calendar& calendar) { calendar.set_millis(c.object<LegacyDate>(1).millis); }
void set_millis(const Call& c, Calendar& calendar) { calendar.set_millis(c.wide(1)); }
void set_zone(const Call& c, Calendar& calendar) { calendar.set_zone(c.object<LegacyZone>(1)); }
void set_lenient(const Call& c, Calendar& calendar) { calendar.lenient = convert(c[1], Type::boolean).bits != 0; }
void set_first_day(const Call& c, Calendar& calendar) {
  const auto day = static_cast<int>(checked_field(DateField::day_of_week, c.integer(1)));
  calendar.set_weeks({(day + 5) % 7 + 1, calendar.weeks().minimal_days});
}
void set_minimal_days(const Call& c, Calendar& calendar) {
  calendar.set_weeks(
      {calendar.weeks().first_day, static_cast<int>(checked_field(DateField::day_of_week, c.integer(1)))});
}

Instant calendar_instant(const Call& c) { return Instant::from_millis(this_calendar(c).resolve()); }

constexpr Builtin calendar_table[] = {
    int_constant<UCAL_ERA>("Calendar.ERA"),
    int_constant<UCAL_YEAR>("Calendar.YEAR"),
    int_constant<UCAL_MONTH>("Calendar.MONTH"),
    int_constant<UCAL_WEEK_OF_YEAR>("Calendar.WEEK_OF_YEAR"),
    int_constant<UCAL_WEEK_OF_MONTH>("Calendar.WEEK_OF_MONTH"),
    int_constant<UCAL_DATE>("Calendar.DATE"),
    int_constant<UCAL_DATE>("Calendar.DAY_OF_MONTH"),
    int_constant<UCAL_DAY_OF_YEAR>("Calendar.DAY_OF_YEAR"),
    int_constant<UCAL_DAY_OF_WEEK>("Calendar.DAY_OF_WEEK"),
    int_constant<UCAL_DAY_OF_WEEK_IN_MONTH>("Calendar.DAY_OF_WEEK_IN_MONTH"),
    int_constant<UCAL_AM_PM>("Calendar.AM_PM"),
    int_constant<UCAL_HOUR>("Calendar.HOUR"),
    int_constant<UCAL_HOUR_OF_DAY>("Calendar.HOUR_OF_DAY"),
    int_constant<UCAL_MINUTE>("Calendar.MINUTE"),
    int_constant<UCAL_SECOND>("Calendar.SECOND"),
    int_constant<UCAL_MILLISECOND>("Calendar.MILLISECOND"),
    int_constant<UCAL_ZONE_OFFSET>("Calendar.ZONE_OFFSET"),
    int_constant<UCAL_DST_OFFSET>("Calendar.DST_OFFSET"),
    int_constant<UCAL_SUNDAY>("Calendar.SUNDAY"),
    int_constant<UCAL_MONDAY>("Calendar.MONDAY"),
    int_constant<UCAL_TUESDAY>("Calendar.TUESDAY"),
    int_constant<UCAL_WEDNESDAY>("Calendar.WEDNESDAY"),
    int_constant<UCAL_THURSDAY>("Calendar.THURSDAY"),
    int_constant<UCAL_FRIDAY>("Calendar.FRIDAY"),
    int_constant<UCAL_SATURDAY>("Calendar.SATURDAY"),
    int_constant<UCAL_JANUARY>("Calendar.JANUARY"),
    int_constant<UCAL_FEBRUARY>("Calendar.FEBRUARY"),
    int_constant<UCAL_MARCH>("Calendar.MARCH"),
    int_constant<UCAL_APRIL>("Calendar.APRIL"),
    int_constant<UCAL_MAY>("Calendar.MAY"),
    int_constant<UCAL_JUNE>("Calendar.JUNE"),
    int_constant<UCAL_JULY>("Calendar.JULY"),
    int_constant<UCAL_AUGUST>("Calendar.AUGUST"),
    int_constant<UCAL_SEPTEMBER>("Calendar.SEPTEMBER"),
    int_constant<UCAL_OCTOBER>("Calendar.OCTOBER"),
    int_constant<UCAL_NOVEMBER>("Calendar.NOVEMBER"),
    int_constant<UCAL_DECEMBER>("Calendar.DECEMBER"),
    int_constant<UCAL_AM>("Calendar.AM"),
    int_constant<UCAL_PM>("Calendar.PM"),
    int_constant<CalendarFields::before_christ>("GregorianCalendar.BC"),
    int_constant<CalendarFields::anno_domini>("GregorianCalendar.AD"),
    int_constant<short_style>("Calendar.SHORT|Calendar.SHORT_FORMAT"),
    int_constant<long_style>("Calendar.LONG|Calendar.LONG_FORMAT"),
    int_constant<narrow_style>("Calendar.NARROW_FORMAT"),
    int_constant<short_style | standalone_style>("Calendar.SHORT_STANDALONE"),
    int_constant<long_style | standalone_style>("Calendar.LONG_STANDALONE"),
    int_constant<narrow_style | standalone_style>("Calendar.NARROW_STANDALONE"),

    {"Calendar.getInstance/0|Calendar.getInstance/1|Calendar.getInstance/2|new GregorianCalendar/0|"
     "new GregorianCalendar/1|new GregorianCalendar/2",
     no_receiver, present_calendar, Type::def, true},
    {"new GregorianCalendar/3|new GregorianCalendar/5|new GregorianCalendar/6", no_receiver, calendar_of_numbers},
    {"GregorianCalendar.from/1", no_receiver, calendar_of_zoned},
    {"clone/0", "Calendar", [](const Call& c) { return make_object<Calendar>(c.heap(), this_calendar(c)); }},

    {"get/1", "Calendar", [](const Call& c) { return Value::of_int(this_calendar(c).get(field_argument(c))); },
     Type::int32},
    {"getDisplayName/3", "Calendar", calendar_name},
    {"getActualMaximum/1", "Calendar",
     [](const Call& c) { return Value::of_int(this_calendar(c).actual_maximum(bounded_field(c))); }, Type::int32},
    {"getMinimum/1|getActualMinimum/1", "Calendar",
     [](const Call& c) { return Value::of_int(CalendarFields::range(field_argument(c)).first); }, Type::int32},
    {"getMaximum/1", "Calendar",
     [](const Call& c) { return Value::of_int(CalendarFields::range(field_argument(c)).second); }, Type::int32},
    {"getWeekYear/0", "Calendar", [](const Call& c) { return Value::of_int(this_calendar(c).week_year()); },
     Type::int32},
    {"getWeeksInWeekYear/0", "Calendar",
     [](const Call& c) { return Value::of_int(this_calendar(c).weeks_in_week_year()); }, Type::int32},
    {"getTimeInMillis/0", "Calendar", [](const Call& c) { return Value::of_long(this_calendar(c).resolve()); },
     Type::int64},
    {"getTime/0", "Calendar",
     [](const Call& c) { return make_object<LegacyDate>(c.heap(), this_calendar(c).resolve()); }},
    {"toInstant/0", "Calendar",
     [](const Call& c) { return instant_value(c, TemporalKind::instant, calendar_instant(c)); }},
    {"toZonedDateTime/0", "Calendar",
     [](const Call& c) {
       return instant_value(c, TemporalKind::zoned, calendar_instant(c), this_calendar(c).zone().zone);
     }},
    {"getTimeZone/0", "Calendar",
     [](const Call& c) { return make_object<LegacyZone>(c.heap(), this_calendar(c).zone()); }},
    {"getFirstDayOfWeek/0", "Calendar",
     [](const Call& c) { return Value::of_int(this_calendar(c).weeks().first_day % 7 + 1); }, Type::int32},
    {"getMinimalDaysInFirstWeek/0", "Calendar",
     [](const Call& c) { return Value::of_int(this_calendar(c).weeks().minimal_days); }, Type::int32},
    {"isLenient/0", "Calendar", [](const Call& c) { return Value::of_bool(this_calendar(c).lenient); }, Type::boolean},
    {"isLeapYear/1", "Calendar",
     [](const Call& c) {
       return Value::of_bool(c.integer(1) < 1582 ? c.integer(1) % 4 == 0 : is_leap_year(c.integer(1)));
     },
     Type::boolean},
    {"before/1", "Calendar", calendar_order<-1>, Type::boolean},
    {"after/1", "Calendar", calendar_order<1>, Type::boolean},

    changing<set_field>("set/2"),
    changing<set_date>("set/3|set/5|set/6"),
    changing<set_week_date>("setWeekDate/3"),
    changing<clear_all>("clear/0"),
    changing<clear_field>("clear/1"),
    changing<add_to_field>("add/2"),
    changing<roll_field>("roll/2"),
    changing<set_time>("setTime/1"),
    changing<set_millis>("setTimeInMillis/1"),
    changing<set_zone>("setTimeZone/1"),
    changing<set_lenient>("setLenient/1"),
    changing<set_first_day>("setFirstDayOfWeek/1"),
    changing<set_minimal_days>("setMinimalDaysInFirstWeek/1"),
};

}  // namespace

Package calendar_package() { return {{calendar_table}, {&Calendar::object_class}}; }

}  // namespace troupe::painless
