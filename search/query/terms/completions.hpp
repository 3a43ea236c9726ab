#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "search/scoring/shard_context.hpp"

namespace troupe {

/// The last slot of a phrase prefix: `typed`, with the terms that start with one of its own instead.
///
/// Without `max_expansions`, these are all such terms, of which the first 50 count for the phrase's idf. With it, they
/// are those that OpenSearch picks: it reads the segments one after another, so they need not be the shard's first.
/// Either way, a slot of more than 50 terms has a selector.
PhraseSlot completed_slot(const ShardContext& shard, const FieldType& field, const PhraseSlot& typed,
                          std::optional<std::uint32_t> max_expansions);

}  // namespace troupe
