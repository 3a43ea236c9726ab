#include "actors/services/lifecycle/policy_conditions.hpp"

#include <algorithm>

#include "base/json_fields.hpp"
#include "base/time/schedule.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// `since` gives 0 while the clock has not started.
template <std::int64_t (*Since)(const PolicyStep&)>
PolicyCondition age_condition(const Json& value, std::string_view name) {
  return [age = policy_millis(value, name)](const PolicyStep& step) {
    return Since(step) == 0 ? never_due : due_after(Since(step), age);
  };
}

std::int64_t since_creation(const PolicyStep& step) { return std::max<std::int64_t>(step.created_millis(), 1); }
std::int64_t since_rollover(const PolicyStep& step) {
  const std::int64_t known = step.metadata().rolled_over_millis;
  return known == 0 && step.is_superseded() ? step.record.managed_millis : known;
}
std::int64_t since_entry(const PolicyStep& step) { return step.record.state_millis; }

PolicyCondition measured_condition(std::int64_t least, std::string_view name, std::uint64_t (*measure)(PolicyStep&)) {
  if (least < 1) throw illegal_argument("[{}] must be greater than 0", name);
  return [least, measure](PolicyStep& step) {
    if (step.metadata().closed) return never_due;
    return measure(step) >= static_cast<std::uint64_t>(least) ? step.now : step.next_poll();
  };
}

PolicyCondition count_condition(const Json& value, std::string_view name) {
  return measured_condition(value.as_long(), name, [](PolicyStep& step) { return step.volume().docs; });
}

// An index without documents has no size, or else one that is small enough would roll over without end.

PolicyCondition size_condition(const Json& value, std::string_view name) {
  return measured_condition(parse_byte_size(value.as_string(), name), name,
                            [](PolicyStep& step) { return step.volume().docs == 0 ? 0 : step.volume().bytes; });
}

PolicyCondition shard_size_condition(const Json& value, std::string_view name) {
  return measured_condition(parse_byte_size(value.as_string(), name), name, [](PolicyStep& step) {
    std::uint64_t largest = 0;
    for (const auto& [docs, bytes] : step.shard_volumes()) largest = std::max(largest, docs == 0 ? 0 : bytes);
    return largest;
  });
}

PolicyCondition alias_condition(const Json& value, std::string_view /*name*/) {
  return [wants_none = value.as_bool()](const PolicyStep& step) {
    return step.metadata().aliases.empty() == wants_none ? step.now : never_due;
  };
}

PolicyCondition cron_condition(const Json& value, std::string_view /*name*/) {
  if (value.find("cron") == nullptr) throw illegal_argument("a [cron] condition holds a [cron] with an [expression]");
  return [schedule = Schedule::parse(value)](const PolicyStep& step) {
    return schedule.next_after(step.record.action_millis);
  };
}

struct ConditionKind {
  std::string_view name;
  PolicyCondition (*parse)(const Json& value, std::string_view name);
};

constexpr ConditionKind condition_kinds[] = {
    {"min_index_age", age_condition<since_creation>},
    {"min_rollover_age", age_condition<since_rollover>},
    {"min_state_age", age_condition<since_entry>},
    {"min_doc_count", count_condition},
    {"min_size", size_condition},
    {"min_primary_shard_size", shard_size_condition},
    {"no_alias", alias_condition},
    {"cron", cron_condition},
};

}  // namespace

std::int64_t policy_millis(const Json& value, std::string_view name) {
  const auto millis = std::chrono::floor<std::chrono::milliseconds>(parse_duration(value.as_string(), name)).count();
  if (millis < 1) throw illegal_argument("[{}] must be at least 1ms, but was [{}]", name, value.as_string());
  return millis;
}

std::vector<PolicyCondition> take_conditions(JsonFields& fields, std::initializer_list<std::string_view> names) {
  std::vector<PolicyCondition> conditions;
  for (const auto& [name, parse] : condition_kinds) {
    if (std::ranges::count(names, name) == 0) continue;
    if (const Json* value = fields.take(name)) conditions.push_back(parse(*value, name));
  }
  return conditions;
}

}  // namespace troupe
