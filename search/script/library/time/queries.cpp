// `TemporalQueries`.

#include "search/script/library/time/formatter.hpp"

namespace troupe::painless {
namespace {

class TemporalQuery final : public Object {
 public:
  static constexpr std::string_view java_name = "java.time.temporal.TemporalQuery";
  static constexpr ObjectClass object_class{java_name, ""};
  using Answer = Value(const Call&, const Temporal&);

  explicit TemporalQuery(Answer* answer) : answer(answer) {}

  const ObjectClass& java_class() const override { return object_class; }

  Answer* answer;
};

Value zone_or_null(const Call& c, const std::optional<TimeZone>& zone) { return zone ? zone_value(c, *zone) : Value(); }

template <TemporalKind kind, DateField needed>
Value part_or_null(const Call& c, const Temporal& source) {
  return source.has(needed) ? temporal_value(c, TemporalObject::from(kind, source)) : Value();
}

Value own_zone(const Call& c, const Temporal& source) { return zone_or_null(c, source.zone); }
Value any_zone(const Call& c, const Temporal& source) { return zone_or_null(c, source.zone_or_offset()); }
Value only_offset(const Call& c, const Temporal& source) { return zone_or_null(c, offset_in(source)); }

template <TemporalQuery::Answer* answer>
constexpr Builtin standard_query(std::string_view signature) {
  return {signature, no_receiver, [](const Call&) {
            static const TemporalQuery query(answer);
            return object_value(query);
          }};
}

constexpr Builtin query_table[] = {
    standard_query<part_or_null<TemporalKind::local_date, DateField::epoch_day>>("TemporalQueries.localDate/0"),
    standard_query<part_or_null<TemporalKind::local_time, DateField::nano_of_day>>("TemporalQueries.localTime/0"),
    standard_query<own_zone>("TemporalQueries.zoneId/0"),
    standard_query<any_zone>("TemporalQueries.zone/0"),
    standard_query<only_offset>("TemporalQueries.offset/0"),
    {"query/1", "TemporalAccessor", [](const Call& c) { return queried(c, c[0], c[1]); }},
    {"queryFrom/1", "TemporalQuery", [](const Call& c) { return queried(c, c[1], c[0]); }},
};

}  // namespace

Value queried(const Call& call, Value accessor, Value query) {
  if (query.type == Type::function) return call.machine.invoke(query, {accessor});
  const auto* standard = object_if<TemporalQuery>(query);
  if (standard == nullptr) fail_cast(query, TemporalQuery::java_name);
  return standard->answer(call, accessor_of(accessor));
}

Package query_package() { return {{query_table}, {&TemporalQuery::object_class}}; }

}  // namespace troupe::painless
