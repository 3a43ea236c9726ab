#pragma once

// Lucene's interval sources. They find minimal stretches: none of a rule's contains another.

#include <cstdint>
#include <vector>

#include "search/query/positions/stretch_rule.hpp"

namespace troupe {

enum class IntervalOrder { unordered, ordered, unordered_no_overlap };

StretchRule interval_any_of(std::vector<StretchRule> parts);
/// A negative `max_gaps` allows any number.
StretchRule interval_all_of(ShardContext& shard, std::vector<StretchRule> parts, IntervalOrder order,
                            std::int32_t max_gaps);
/// Its stretches start so many positions earlier, and end so many later, where an analyzer removed words.
StretchRule interval_padded(StretchRule rule, std::int32_t before, std::int32_t after = 0);
StretchRule interval_filter(ShardContext& shard, StretchRule rule, StretchRelation relation, bool negated,
                            StretchRule other);
StretchRule interval_filter(std::string name, StretchRule rule, std::function<bool(const Stretch&)> keeps);

/// Scores below `boost`: the more stretches and the shorter they are, the nearer to it.
WeightPtr interval_weight(ShardContext& shard, StretchRule rule, float boost);

}  // namespace troupe
