#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "actors/services/lifecycle/policy_step.hpp"

namespace troupe {

class JsonFields;

/// A duration of a policy, such as "14d". Throws a 400 unless it is at least a millisecond.
std::int64_t policy_millis(const Json& value, std::string_view name);

/// Takes those of `names` that `fields` has. Throws a 400.
std::vector<PolicyCondition> take_conditions(JsonFields& fields, std::initializer_list<std::string_view> names);

}  // namespace troupe
