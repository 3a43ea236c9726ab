#pragma once

#include <cstdint>
#include <vector>

#include "search/query/positions/stretch_rule.hpp"

namespace troupe {

StretchRule span_or(std::vector<StretchRule> parts);
/// `spaces` is empty, or holds for each part the positions that have to lie before it; only if `in_order`.
StretchRule span_near(std::vector<StretchRule> parts, std::int32_t slop, bool in_order,
                      std::vector<std::int32_t> spaces = {});
/// The parts one right after another, but for the `spaces` before each and after the last. Unlike `span_near`, it tries
/// each of a part's stretches that start at one position.
StretchRule span_sequence(std::vector<StretchRule> parts, std::vector<std::int32_t> spaces,
                          std::int32_t last_space = 0);

/// Scored as one term of `field` that is as rare as all of the rule's together. A match counts less the looser it is.
WeightPtr span_weight(ShardContext& shard, const FieldType& field, StretchRule rule, Scoring scoring);

}  // namespace troupe
