#pragma once

#include <memory>

#include "search/script/blocks/block_plan.hpp"
#include "search/script/painless/machine.hpp"

namespace troupe::painless {

struct PlanGoal {
  /// Of `_value`, or `Type::null`.
  Type value;
  /// `float64`, `int64`, `boolean`, or `string` for the number of the result's text in the plan's `texts`.
  Type result;
  /// As for `Machine::result`.
  Value otherwise;
};

// These plan the machine's program for the segment that its document is in, and give null if they cannot. A plan calls
// the machine, and is void once the segment changes.

/// Statement by statement.
std::unique_ptr<BlockPlan> plan_statements(Machine& machine, const PlanGoal& goal);
/// For a script of any form that reads nothing but named fields: it runs once for each combination of their values.
std::unique_ptr<BlockPlan> plan_whole(Machine& machine, const PlanGoal& goal);

}  // namespace troupe::painless
