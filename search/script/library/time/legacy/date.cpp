#include "base/time/date_format.hpp"
#include "base/units.hpp"
#include "search/script/library/time/legacy/legacy.hpp"
#include "search/script/library/time/temporal_arguments.hpp"

namespace troupe::painless {
namespace {

std::int64_t millis_at(const Call& c, std::size_t index) { return c.object<LegacyDate>(index).millis; }

Value date_of_instant(const Call& c) {
  const Instant instant = temporal_as(TemporalKind::instant, c[0]).instant();
  if (Instant::from_millis(instant.to_millis()).seconds != instant.seconds) throw illegal_argument("long overflow");
  return make_object<LegacyDate>(c.heap(), instant.to_millis());
}

constexpr Builtin legacy_date_table[] = {
    {"new Date/0", no_receiver, [](const Call& c) { return make_object<LegacyDate>(c.heap(), now_millis()); },
     Type::def, true},
    {"new Date/1", no_receiver, [](const Call& c) { return make_object<LegacyDate>(c.heap(), c.wide(0)); }},
    {"Date.from/1", no_receiver, date_of_instant},
    {"clone/0", "Date", [](const Call& c) { return make_object<LegacyDate>(c.heap(), millis_at(c, 0)); }},
    {"getTime/0", "Date", [](const Call& c) { return Value::of_long(millis_at(c, 0)); }, Type::int64},
    {"setTime/1", "Date",
     [](const Call& c) {
       c.object<LegacyDate>(0).millis = c.wide(1);
       return Value();
     }},
    {"toInstant/0", "Date",
     [](const Call& c) { return instant_value(c, TemporalKind::instant, Instant::from_millis(millis_at(c, 0))); }},
    {"before/1", "Date", [](const Call& c) { return Value::of_bool(millis_at(c, 0) < millis_at(c, 1)); },
     Type::boolean},
    {"after/1", "Date", [](const Call& c) { return Value::of_bool(millis_at(c, 0) > millis_at(c, 1)); }, Type::boolean},
};

}  // namespace

bool LegacyDate::equals(const Object& other, Meter& /*meter*/) const {
  return &other.java_class() == &object_class && compare_to(other) == 0;
}

int LegacyDate::compare_to(const Object& other) const {
  if (&other.java_class() != &object_class) fail_cast(object_value(other), java_name);
  return sign_of(Wide{millis} - static_cast<const LegacyDate&>(other).millis);
}

std::string LegacyDate::to_text(Meter& meter) const {
  meter.spend(4 * date_text_steps);
  return print_legacy_date("EEE MMM dd HH:mm:ss 'UTC' y", millis, {}, {});
}

Json LegacyDate::to_json(Meter& /*meter*/) const { return DateFormat().format_millis(millis); }

Package legacy_date_package() { return {{legacy_date_table}, {&LegacyDate::object_class}}; }

}  // namespace troupe::painless
