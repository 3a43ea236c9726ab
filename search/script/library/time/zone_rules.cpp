// `ZoneRules` and `ZoneOffsetTransition`.

#include "search/script/library/time/temporal_arguments.hpp"
#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

class ZoneRules final : public ValueObject<TimeZone> {
 public:
  static constexpr std::string_view java_name = "java.time.zone.ZoneRules";
  static constexpr ObjectClass object_class{java_name, ""};

  using ValueObject::ValueObject;

  const ObjectClass& java_class() const override { return object_class; }
};

class ZoneTransition final : public ValueObject<TimeZone::Transition> {
 public:
  static constexpr std::string_view java_name = "java.time.zone.ZoneOffsetTransition";
  static constexpr ObjectClass object_class{java_name, ""};

  using ValueObject::ValueObject;

  bool is_gap() const { return value.offset_after > value.offset_before; }

  const ObjectClass& java_class() const override { return object_class; }
  std::string to_text(Meter& meter) const override {
    const auto before =
        TemporalObject::at_instant(TemporalKind::offset_date_time, {value.at}, TimeZone::fixed(value.offset_before));
    return fmt::format("Transition[{} at {} to {}]", is_gap() ? "Gap" : "Overlap", before.to_text(meter),
                       offset_text(value.offset_after));
  }
};

const TimeZone& these_rules(const Call& c) { return c.object<ZoneRules>(0).value; }
Instant given_instant(const Call& c) { return temporal_as(TemporalKind::instant, c[1]).instant(); }
Value fixed_zone_value(const Call& c, int offset) { return zone_value(c, TimeZone::fixed(offset)); }

Value transition_value(const Call& c, const std::optional<TimeZone::Transition>& transition) {
  return transition ? make_object<ZoneTransition>(c.heap(), *transition) : Value();
}

Value transition_at(const Call& c) {
  const auto [kind, transition] =
      these_rules(c).lookup_local(temporal_as(TemporalKind::local_date_time, c[1]).local().seconds);
  return kind == TimeZone::LocalLookup::Kind::unique ? Value() : transition_value(c, transition);
}

Value is_valid_offset(const Call& c) {
  const int offset = offset_of(c[2]).offset_at(0);
  return Value::of_bool(
      these_rules(c).offset_at(temporal_as(TemporalKind::local_date_time, c[1]).local().seconds - offset) == offset);
}

Value valid_offsets(const Call& c) {
  using Reading = TimeZone::LocalLookup::Kind;
  const auto [kind, transition] =
      these_rules(c).lookup_local(temporal_as(TemporalKind::local_date_time, c[1]).local().seconds);
  const std::array offsets{fixed_zone_value(c, transition.offset_before), fixed_zone_value(c, transition.offset_after)};
  return make_list(c.heap(), std::span(offsets).first(kind == Reading::skipped ? 0 : kind == Reading::unique ? 1 : 2));
}

Value daylight_saving(const Call& c) {
  const std::int64_t seconds = given_instant(c).seconds;
  return duration_value(c, nanos_of({these_rules(c).offset_at(seconds) - these_rules(c).standard_offset_at(seconds)}));
}

const TimeZone::Transition& this_transition(const Call& c) { return c.object<ZoneTransition>(0).value; }

template <int TimeZone::Transition::*offset>
Value clock_at_transition(const Call& c) {
  return instant_value(c, TemporalKind::local_date_time, {this_transition(c).at},
                       TimeZone::fixed(this_transition(c).*offset));
}

constexpr Builtin zone_rules_table[] = {
    {"getRules/0", "ZoneId", [](const Call& c) { return make_object<ZoneRules>(c.heap(), zone_at(c, 0)); }},
    {"isFixedOffset/0", "ZoneRules", [](const Call& c) { return Value::of_bool(these_rules(c).is_fixed()); },
     Type::boolean},
    {"getOffset/1", "ZoneRules",
     [](const Call& c) { return fixed_zone_value(c, these_rules(c).offset_at(given_instant(c).seconds)); }},
    {"getStandardOffset/1", "ZoneRules",
     [](const Call& c) { return fixed_zone_value(c, these_rules(c).standard_offset_at(given_instant(c).seconds)); }},
    {"getDaylightSavings/1", "ZoneRules", daylight_saving},
    {"isDaylightSavings/1", "ZoneRules",
     [](const Call& c) { return Value::of_bool(these_rules(c).is_daylight_at(given_instant(c).seconds)); },
     Type::boolean},
    {"isValidOffset/2", "ZoneRules", is_valid_offset, Type::boolean},
    {"getValidOffsets/1", "ZoneRules", valid_offsets},
    {"getTransition/1", "ZoneRules", transition_at},
    {"nextTransition/1", "ZoneRules",
     [](const Call& c) { return transition_value(c, these_rules(c).next_transition(given_instant(c).seconds)); }},
    {"previousTransition/1", "ZoneRules",
     [](const Call& c) {
       return transition_value(c,
                               these_rules(c).previous_transition(instant_of(nanos_of(given_instant(c)) - 1).seconds));
     }},

    {"getInstant/0", "ZoneOffsetTransition",
     [](const Call& c) { return instant_value(c, TemporalKind::instant, {this_transition(c).at}); }},
    {"toEpochSecond/0", "ZoneOffsetTransition", [](const Call& c) { return Value::of_long(this_transition(c).at); },
     Type::int64},
    {"getDateTimeBefore/0", "ZoneOffsetTransition", clock_at_transition<&TimeZone::Transition::offset_before>},
    {"getDateTimeAfter/0", "ZoneOffsetTransition", clock_at_transition<&TimeZone::Transition::offset_after>},
    {"getOffsetBefore/0", "ZoneOffsetTransition",
     [](const Call& c) { return fixed_zone_value(c, this_transition(c).offset_before); }},
    {"getOffsetAfter/0", "ZoneOffsetTransition",
     [](const Call& c) { return fixed_zone_value(c, this_transition(c).offset_after); }},
    {"getDuration/0", "ZoneOffsetTransition",
     [](const Call& c) {
       return duration_value(c, nanos_of({this_transition(c).offset_after - this_transition(c).offset_before}));
     }},
    {"isGap/0", "ZoneOffsetTransition",
     [](const Call& c) { return Value::of_bool(c.object<ZoneTransition>(0).is_gap()); }, Type::boolean},
    {"isOverlap/0", "ZoneOffsetTransition",
     [](const Call& c) { return Value::of_bool(!c.object<ZoneTransition>(0).is_gap()); }, Type::boolean},
};

}  // namespace

Package zone_rules_package() { return {{zone_rules_table}, {&ZoneRules::object_class, &ZoneTransition::object_class}}; }

}  // namespace troupe::painless
