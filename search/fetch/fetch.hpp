#pragma once

#include <memory>
#include <vector>

#include "base/json_fields.hpp"
#include "base/json_writer.hpp"
#include "search/fetch/source_cache.hpp"
#include "search/fetch/sub_phase.hpp"
#include "search/query/query.hpp"
#include "search/sort/shard_sort.hpp"

namespace troupe {

/// What a request wants to see of each hit. Immutable; thread-safe.
class FetchSpec;

/// Takes from a search, `top_hits` or `inner_hits` body the members that say so: `_source`, `fields`,
/// `docvalue_fields`, `stored_fields`, `script_fields`, `highlight`, `version`, `seq_no_primary_term`, `explain`,
/// `include_named_queries_score`. `total_as_number` is `rest_total_hits_as_int`, for inner hits.
std::shared_ptr<const FetchSpec> parse_fetch_spec(JsonFields& body, ParseContext& context,
                                                  bool total_as_number = false);
/// Whether hits have an `_explanation`, and so are to start with `_shard` and `_node`.
bool explains(const FetchSpec& spec);
/// Whether hits show nothing that takes work but their source, or a part of it.
bool shows_only_source(const FetchSpec& spec);
/// Throws a 400 if the spec asks for more than the index's settings allow. `HitFetcher` checks this too.
void check_fetch_limits(const FetchSpec& spec, const IndexMetadata& index);

/// Renders the hits of one shard. All arguments must outlive it.
class HitFetcher {
 public:
  /// `query` is what is highlighted and explained. Throws a 400 for what the shard's mapping or limits refuse.
  HitFetcher(const FetchSpec& spec, ShardContext& shard, const Weight& query, const ShardSort& sort);
  explicit HitFetcher(const FetchContext& context);

  /// Writes the hit's members, from `_index` on, into the object that is open; `sort` too unless it is by relevance.
  /// The hit may be a nested document.
  void write(const Hit& hit, JsonWriter& out);

 private:
  ShardContext& shard_;
  std::vector<SubPhase> phases_;
  SourceCache sources_;
};

}  // namespace troupe
