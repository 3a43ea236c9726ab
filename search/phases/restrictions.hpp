#pragma once

// What a request takes away from its query's matches.

#include "search/phases/search_request.hpp"

namespace troupe {

/// The matches of `query` among those of `filter`. The query runs on no other document, so that not even the error of a
/// script can tell of one.
WeightPtr screened_weight(WeightPtr query, WeightPtr filter);
/// The matches of `query` that score at least `min_score`.
WeightPtr min_score_weight(WeightPtr query, float min_score);
/// The shard's documents that belong to the slice. As in OpenSearch, slices are whole shards while there are enough.
WeightPtr slice_weight(const Slice& slice, ShardContext& shard);

}  // namespace troupe
