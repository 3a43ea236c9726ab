// `TemporalAdjusters`, and what the other `TemporalAdjuster`s do.

#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

/// Moves a date to another day, and keeps the time.
class DayAdjuster final : public Object {
 public:
  static constexpr ObjectClass object_class{"java.time.temporal.TemporalAdjuster", ""};
  using Rule = CivilTime(const CivilTime& date, const DayAdjuster& adjuster, const Call& call);

  explicit DayAdjuster(Rule* rule, int weekday = 0, int count = 0, Value function = {})
      : rule(rule), weekday(weekday), count(count), function(function) {}

  const ObjectClass& java_class() const override { return object_class; }

  Rule* rule;
  int weekday;
  int count;
  Value function;
};

/// The day `days` after the first of the month that is `months` after that of the date, or after its January.
template <bool from_january, int months, int days>
constexpr Builtin day_from_first(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) {
            return make_object<DayAdjuster>(
                c.heap(), +[](const CivilTime& date, const DayAdjuster&, const Call&) {
                  return CivilTime{date.year, from_january ? 1 : date.month}.plus_months(months).plus_days(days);
                });
          }};
}

/// The nearest day of that name in a direction, from `date` itself on.
CivilTime nearest_weekday(const CivilTime& date, int weekday, int direction) {
  return date.plus_days(direction * floor_mod(std::int64_t{direction} * (weekday - date.day_of_week()), 7));
}

template <int direction, int skip>
constexpr Builtin weekday_from_here(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) {
            const auto rule = [](const CivilTime& date, const DayAdjuster& adjuster, const Call&) {
              return nearest_weekday(date.plus_days(std::int64_t{direction} * skip), adjuster.weekday, direction);
            };
            return make_object<DayAdjuster>(c.heap(), +rule, day_of_week_at(c, 0));
          }};
}

/// A negative count is from the month's end.
CivilTime weekday_in_month(const CivilTime& date, const DayAdjuster& adjuster, const Call& /*call*/) {
  const int direction = adjuster.count < 0 ? -1 : 1;
  const CivilTime edge{date.year, date.month, direction < 0 ? days_in_month(date.year, date.month) : 1};
  return nearest_weekday(edge, adjuster.weekday, direction).plus_days((std::int64_t{adjuster.count} - direction) * 7);
}

CivilTime by_function(const CivilTime& date, const DayAdjuster& adjuster, const Call& c) {
  const Value given = temporal_value(c, TemporalObject::at_clock(TemporalKind::local_date, date));
  return temporal_as(TemporalKind::local_date, c.machine.invoke(adjuster.function, {given})).civil();
}

/// The fields that a date, a time, a day, a month or an offset sets, in order.
std::vector<DateField> fields_set_by(const Temporal& source) {
  using enum DateField;
  if (source.has(instant_seconds) && !source.has(epoch_day)) return {instant_seconds, nano_of_second};
  std::vector<DateField> fields;
  for (const DateField largest : {epoch_day, proleptic_month, year, month_of_year, day_of_week}) {
    if (fields.empty() && source.has(largest)) fields.push_back(largest);
  }
  for (const DateField field : {nano_of_day, offset_seconds}) {
    if (source.has(field)) fields.push_back(field);
  }
  return fields;
}

TemporalObject set_from(const TemporalObject& temporal, Value adjuster) {
  if (adjuster.type != Type::object || !adjuster.as<Object>().java_class().is_a("TemporalAdjuster")) {
    fail_cast(adjuster, DayAdjuster::object_class.name);
  }
  const Temporal source = accessor_of(adjuster);
  const std::vector<DateField> fields = fields_set_by(source);
  if (temporal.kind() == TemporalKind::zoned && source.has(DateField::epoch_day) &&
      source.has(DateField::nano_of_day)) {
    const int offset = source.has(DateField::offset_seconds) ? source.offset : temporal.offset();
    return TemporalObject::at_clock(TemporalKind::zoned, source.time, temporal.zone(), offset);
  }
  TemporalObject result = temporal;
  for (const DateField field : fields) result = with_field(result, {field}, source.get(field));
  if (source.has(DateField::day_of_month) && !source.has(DateField::epoch_day)) {
    const std::int64_t last = range_in(result.view(), {DateField::day_of_month}).max;
    result = with_field(result, {DateField::day_of_month}, std::min<std::int64_t>(source.time.day, last));
  }
  return result;
}

constexpr Builtin adjuster_table[] = {
    day_from_first<false, 0, 0>("TemporalAdjusters.firstDayOfMonth/0"),
    day_from_first<false, 1, -1>("TemporalAdjusters.lastDayOfMonth/0"),
    day_from_first<false, 1, 0>("TemporalAdjusters.firstDayOfNextMonth/0"),
    day_from_first<true, 0, 0>("TemporalAdjusters.firstDayOfYear/0"),
    day_from_first<true, 12, -1>("TemporalAdjusters.lastDayOfYear/0"),
    day_from_first<true, 12, 0>("TemporalAdjusters.firstDayOfNextYear/0"),
    weekday_from_here<1, 1>("TemporalAdjusters.next/1"),
    weekday_from_here<1, 0>("TemporalAdjusters.nextOrSame/1"),
    weekday_from_here<-1, 1>("TemporalAdjusters.previous/1"),
    weekday_from_here<-1, 0>("TemporalAdjusters.previousOrSame/1"),
    {"TemporalAdjusters.firstInMonth/1", no_receiver,
     [](const Call& c) { return make_object<DayAdjuster>(c.heap(), weekday_in_month, day_of_week_at(c, 0), 1); }},
    {"TemporalAdjusters.lastInMonth/1", no_receiver,
     [](const Call& c) { return make_object<DayAdjuster>(c.heap(), weekday_in_month, day_of_week_at(c, 0), -1); }},
    {"TemporalAdjusters.dayOfWeekInMonth/2", no_receiver,
     [](const Call& c) {
       return make_object<DayAdjuster>(c.heap(), weekday_in_month, day_of_week_at(c, 1), c.integer(0));
     }},
    {"TemporalAdjusters.ofDateAdjuster/1", no_receiver,
     [](const Call& c) { return make_object<DayAdjuster>(c.heap(), by_function, 0, 0, c[0]); }},
    {"adjustInto/1", "TemporalAdjuster", [](const Call& c) { return adjusted(c, c.object<TemporalObject>(1), 0); }},
};

}  // namespace

Value adjusted(const Call& call, const TemporalObject& temporal, std::size_t index) {
  if (call[index].type == Type::function) {
    const Value result = call.invoke(index, {object_value(temporal)});
    return result.is_null() ? result : object_value(temporal_as(temporal.kind(), result));
  }
  const auto* adjuster = object_if<DayAdjuster>(call[index]);
  if (adjuster == nullptr) return temporal_value(call, set_from(temporal, call[index]));
  const Temporal view = temporal.view();
  view.get(DateField::day_of_month);
  return temporal_value(
      call, with_field(temporal, {DateField::epoch_day}, adjuster->rule(view.time, *adjuster, call).epoch_day()));
}

Package adjuster_package() { return {{adjuster_table}, {&DayAdjuster::object_class}}; }

}  // namespace troupe::painless
