#pragma once

#include <memory>

#include "search/script/blocks/block_plan.hpp"
#include "search/script/painless/machine.hpp"

namespace troupe::painless {

/// Plans the machine's program for the segment that its document is in; null if only the interpreter can run it.
/// `value` is the type of `_value`, or `Type::null`. `result` is `float64`, `int64` or `boolean`.
/// `otherwise` is as for `Machine::result`.
/// The plan calls the machine, and is void once the segment changes.
std::unique_ptr<BlockPlan> plan_blocks(Machine& machine, Type value, Type result, Value otherwise);

}  // namespace troupe::painless
