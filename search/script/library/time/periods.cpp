#include <re2/re2.h>

#include <bit>

#include "base/number_text.hpp"
#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

struct PeriodParts {
  std::int64_t total_months() const { return years * std::int64_t{12} + months; }
  bool operator==(const PeriodParts&) const = default;

  std::int32_t years = 0;
  std::int32_t months = 0;
  std::int32_t days = 0;
};

class Period final : public ValueObject<PeriodParts, Amount> {
 public:
  static constexpr std::string_view java_name = "java.time.Period";
  static constexpr ObjectClass object_class{java_name, "TemporalAmount ChronoPeriod"};

  using ValueObject::ValueObject;

  TemporalObject added_to(const TemporalObject& temporal, int sign) const override {
    if (temporal.kind() == TemporalKind::zoned) {
      // The zone has its say once, at the end.
      return temporal.with_clock(
          added_to(TemporalObject::at_clock(TemporalKind::local_date_time, temporal.civil()), sign).civil());
    }
    TemporalObject moved = temporal;
    if (value.months == 0 && value.years != 0) moved = plus(moved, Wide{value.years} * sign, TimeUnit::years);
    if (value.months != 0 && value.total_months() != 0)
      moved = plus(moved, Wide{value.total_months()} * sign, TimeUnit::months);
    return value.days == 0 ? moved : plus(moved, Wide{value.days} * sign, TimeUnit::days);
  }

  const ObjectClass& java_class() const override { return object_class; }
  std::int32_t hash_code(Meter& /*meter*/) const override {
    return static_cast<std::int32_t>(value.years + std::rotl<std::uint32_t>(value.months, 8) +
                                     std::rotl<std::uint32_t>(value.days, 16));
  }
  std::string to_text(Meter& /*meter*/) const override {
    const auto part = [](std::int32_t count, char unit) { return count == 0 ? "" : std::to_string(count) + unit; };
    return value == PeriodParts() ? "P0D"
                                  : 'P' + part(value.years, 'Y') + part(value.months, 'M') + part(value.days, 'D');
  }
};

const PeriodParts& parts_at(const Call& c, std::size_t index) { return c.object<Period>(index).value; }

Value period_value(const Call& c, Wide years, Wide months, Wide days) {
  return make_object<Period>(c.heap(), PeriodParts{exact_int(years), exact_int(months), exact_int(days)});
}

Value period_of_months(const Call& c, std::int64_t months, std::int64_t days) {
  return period_value(c, months / 12, months % 12, days);
}

Value period_between(const Call& c) {
  const CivilTime start = temporal_as(TemporalKind::local_date, c[0]).civil();
  const CivilTime end = temporal_as(TemporalKind::local_date, c[1]).civil();
  const std::int64_t months = (end.year - start.year) * 12 + end.month - start.month;
  const int days = end.day - start.day;
  if (months > 0 && days < 0)
    return period_of_months(c, months - 1, end.epoch_day() - start.plus_months(months - 1).epoch_day());
  if (months < 0 && days > 0) return period_of_months(c, months + 1, days - days_in_month(end.year, end.month));
  return period_of_months(c, months, days);
}

Value parsed_period(const Call& c) {
  static const RE2 form(R"((?i)([-+]?)P(?:([-+]?\d+)Y)?(?:([-+]?\d+)M)?(?:([-+]?\d+)W)?(?:([-+]?\d+)D)?)");
  const std::string text(c.text(0));
  std::string sign;
  std::array<std::string, 4> parts;
  const auto refuse = [] { fail(date_parse_error, "Text cannot be parsed to a Period"); };
  if (!RE2::FullMatch(text, form, &sign, &parts[0], &parts[1], &parts[2], &parts[3]) || text.size() == sign.size() + 1)
    refuse();
  const auto count = [&](std::string_view part) {
    const auto number = part.empty() ? 0 : parse_number<std::int32_t>(part.substr(part[0] == '+' ? 1 : 0));
    if (!number) refuse();
    return Wide{number.value_or(0)} * (sign == "-" ? -1 : 1);
  };
  return period_value(c, count(parts[0]), count(parts[1]), count(parts[2]) * 7 + count(parts[3]));
}

Value scaled_period(const Call& c, Wide factor) {
  const PeriodParts& parts = parts_at(c, 0);
  return period_value(c, parts.years * factor, parts.months * factor, parts.days * factor);
}

Value period_at(const Call& c, std::size_t index) {
  if (&c.object<Amount>(index).java_class() == &Period::object_class) return c[index];
  throw date_error("Unit must be Years, Months or Days, but was Seconds");
}

template <int sign>
Value period_sum(const Call& c) {
  period_at(c, 1);
  const PeriodParts& a = parts_at(c, 0);
  const PeriodParts& b = parts_at(c, 1);
  return period_value(c, a.years + Wide{b.years} * sign, a.months + Wide{b.months} * sign,
                      a.days + Wide{b.days} * sign);
}

Value period_part_by_unit(const Call& c) {
  const TimeUnit unit = unit_at(c, 1);
  if (unit != TimeUnit::years && unit != TimeUnit::months && unit != TimeUnit::days) fail_unit(unit);
  const PeriodParts& parts = parts_at(c, 0);
  return Value::of_long(unit == TimeUnit::years ? parts.years : unit == TimeUnit::months ? parts.months : parts.days);
}

template <std::int32_t PeriodParts::*part>
constexpr Builtin period_part(std::string_view signature) {
  return {signature, "Period", [](const Call& c) { return Value::of_int(parts_at(c, 0).*part); }, Type::int32};
}

/// Adds the argument times `sign` to a part; if that is 0, replaces the part.
template <std::int32_t PeriodParts::*part, int sign>
constexpr Builtin change_part(std::string_view signature) {
  return {signature, "Period", [](const Call& c) {
            PeriodParts parts = parts_at(c, 0);
            parts.*part = sign == 0 ? c.integer(1) : exact_int(parts.*part + Wide{c.wide(1)} * sign);
            return make_object<Period>(c.heap(), parts);
          }};
}

constexpr Builtin period_table[] = {
    {"Period.ZERO", no_receiver, [](const Call& c) { return period_value(c, 0, 0, 0); }},
    {"Period.of/3", no_receiver,
     [](const Call& c) { return period_value(c, c.integer(0), c.integer(1), c.integer(2)); }},
    {"Period.ofYears/1", no_receiver, [](const Call& c) { return period_value(c, c.integer(0), 0, 0); }},
    {"Period.ofMonths/1", no_receiver, [](const Call& c) { return period_value(c, 0, c.integer(0), 0); }},
    {"Period.ofWeeks/1", no_receiver, [](const Call& c) { return period_value(c, 0, 0, Wide{c.integer(0)} * 7); }},
    {"Period.ofDays/1", no_receiver, [](const Call& c) { return period_value(c, 0, 0, c.integer(0)); }},
    {"Period.from/1", no_receiver, [](const Call& c) { return period_at(c, 0); }},
    {"Period.parse/1", no_receiver, parsed_period},
    {"Period.between/2", no_receiver, period_between},
    {"until/1", "LocalDate", period_between},

    period_part<&PeriodParts::years>("getYears/0"),
    period_part<&PeriodParts::months>("getMonths/0"),
    period_part<&PeriodParts::days>("getDays/0"),
    {"get/1", "Period", period_part_by_unit, Type::int64},
    {"toTotalMonths/0", "Period", [](const Call& c) { return Value::of_long(parts_at(c, 0).total_months()); },
     Type::int64},
    {"getUnits/0", "Period",
     [](const Call& c) {
       return unit_list(c, {TimeUnit::years, TimeUnit::months, TimeUnit::days});
     }},
    {"isZero/0", "Period", [](const Call& c) { return Value::of_bool(parts_at(c, 0) == PeriodParts()); },
     Type::boolean},
    {"isNegative/0", "Period",
     [](const Call& c) {
       const PeriodParts& parts = parts_at(c, 0);
       return Value::of_bool(parts.years < 0 || parts.months < 0 || parts.days < 0);
     },
     Type::boolean},

    {"plus/1", "Period", period_sum<1>},
    {"minus/1", "Period", period_sum<-1>},
    change_part<&PeriodParts::years, 1>("plusYears/1"),
    change_part<&PeriodParts::years, -1>("minusYears/1"),
    change_part<&PeriodParts::years, 0>("withYears/1"),
    change_part<&PeriodParts::months, 1>("plusMonths/1"),
    change_part<&PeriodParts::months, -1>("minusMonths/1"),
    change_part<&PeriodParts::months, 0>("withMonths/1"),
    change_part<&PeriodParts::days, 1>("plusDays/1"),
    change_part<&PeriodParts::days, -1>("minusDays/1"),
    change_part<&PeriodParts::days, 0>("withDays/1"),
    {"multipliedBy/1", "Period", [](const Call& c) { return scaled_period(c, c.integer(1)); }},
    {"negated/0", "Period", [](const Call& c) { return scaled_period(c, -1); }},
    {"normalized/0", "Period",
     [](const Call& c) { return period_of_months(c, parts_at(c, 0).total_months(), parts_at(c, 0).days); }},
};

}  // namespace

Package period_package() { return {{period_table}, {&Period::object_class}}; }

}  // namespace troupe::painless
