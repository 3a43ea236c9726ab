#pragma once

#include <optional>

#include "base/time/temporal.hpp"
#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// The classes of `java.time` that stand for a point or a part of the calendar or the clock.
enum class TemporalKind : std::uint8_t {
  instant,
  local_date,
  local_time,
  local_date_time,
  zoned,
  offset_date_time,
  offset_time,
  year,
  year_month,
  month_day,
};
constexpr std::size_t temporal_kind_count = static_cast<std::size_t>(TemporalKind::month_day) + 1;

const ObjectClass& temporal_class(TemporalKind kind);

/// An instance of any of them: a reading of a wall clock, of which the class shows some fields. The other fields have
/// their first values, in 1970, or for a `MonthDay`, in a leap year.
class TemporalObject final : public Object {
 public:
  static constexpr std::string_view java_name = "java.time.temporal.Temporal";

  /// These throw beyond the years that Java has. `zone` is ignored by a class that has none.
  static TemporalObject at_instant(TemporalKind kind, Instant instant, const TimeZone& zone = {});
  /// A reading that the zone skips or repeats is taken as by `TimeZone::to_instant`.
  static TemporalObject at_clock(TemporalKind kind, const CivilTime& time, const TimeZone& zone = {},
                                 std::optional<int> preferred_offset = std::nullopt);
  /// As `LocalDate.from` and its like.
  static TemporalObject from(TemporalKind kind, const Temporal& source);
  /// A `ZonedDateTime` or an `Instant` for what a column holds, which is always within range.
  TemporalObject(TemporalKind kind, Instant utc) : local_(utc), kind_(kind) {}

  TemporalKind kind() const { return kind_; }
  bool has(DateField field) const;
  CivilTime civil() const { return CivilTime::from_local(local_); }
  /// The reading, counted from 1970.
  Instant local() const { return local_; }
  /// For a class without an offset, the same.
  Instant instant() const { return {local_.seconds - offset_, local_.nanos}; }
  int offset() const { return offset_; }
  const TimeZone& zone() const { return zone_; }
  Temporal view() const;

  /// Of the same class and zone.
  TemporalObject with_clock(const CivilTime& time) const { return at_clock(kind_, time, zone_, offset_); }
  TemporalObject with_instant(Instant instant) const { return at_instant(kind_, instant, zone_); }

  const ObjectClass& java_class() const override { return temporal_class(kind_); }
  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& meter) const override;
  int compare_to(const Object& other) const override;
  std::string to_text(Meter& meter) const override;
  Json to_json(Meter& meter) const override;

 private:
  Instant local_;
  TimeZone zone_;
  int offset_ = 0;
  TemporalKind kind_;
};

constexpr bool is_moment(Type type) { return type == Type::date || type == Type::instant; }
/// The class that the lanes of such a type stand for.
constexpr TemporalKind kind_in_lanes(Type type) {
  return type == Type::date ? TemporalKind::zoned : TemporalKind::instant;
}

/// The milliseconds of a `ZonedDateTime`, an `Instant` or another point in time; nothing for any other value.
std::optional<std::int64_t> epoch_millis_if(Value value);

}  // namespace troupe::painless
