#include "search/query/query.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/json_fields.hpp"
#include "search/query/limits.hpp"

namespace troupe {
namespace {

/// What OpenSearch makes of a mistake that only shows once a query meets an index's mapping.
Error as_shard_error(Error error, const IndexMetadata& index) {
  const bool final = error.is(parsing_error) || error.is(parse_error);
  if (error.status != 400 || final || error.details.find("index") != nullptr) return error;
  if (!error.is(query_shard_error)) {
    error = query_shard_error("failed to create query: {}", error.reason).caused_by(error);
  }
  return std::move(error).with("index", index.name).with("index_uuid", index.uuid);
}

}  // namespace

WeightPtr Query::weigh(ShardContext& shard, Scoring scoring) const {
  const ClauseScope clauses(shard);
  checkpoint();
  try {
    if (name_.empty()) return make_weight(shard, scoring.boosted(boost_));
    // A named query reports its own score, even below a filter, and without the boosts of the queries around it.
    WeightPtr weight = make_weight(shard, {boost_, true});
    shard.named_queries.push_back({name_, weight, shard.nested_path});
    return boosted_weight(std::move(weight), scoring);
  } catch (Error& error) {
    throw as_shard_error(std::move(error), shard.index());
  }
}

WeightPtr Query::boosted_weight(WeightPtr weight, Scoring scoring) {
  if (!scoring.needed || scoring.boost == 1) return weight;
  return boosting_weight(std::move(weight), all_weight(1), scoring.boost);
}

void Query::take_common(JsonFields& fields) {
  boost_ = fields.take_float("boost").value_or(1);
  if (boost_ < 0) {
    throw illegal_argument("negative [boost] are not allowed in [{}], use a value between 0 and 1 to deboost",
                           fields.owner());
  }
  if (!std::isfinite(boost_)) throw illegal_argument("[boost] must be finite in [{}]", fields.owner());
  name_ = fields.take_string("_name").value_or("");
}

}  // namespace troupe
