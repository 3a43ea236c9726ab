#include "actors/services/search/lookups.hpp"

#include "actors/shards/shard_orders.hpp"
#include "actors/shards/shard_reads.hpp"
#include "index/source/source_text.hpp"
#include "search/fetch/stored_fields.hpp"
#include "search/script/script.hpp"

namespace troupe {
namespace {

void append_lookup_values(std::string_view object, std::string_view path, Json& values) {
  std::vector<std::string_view> found;
  find_source_items(object, path, found);
  for (const std::string_view value : found) {
    if (!value.starts_with('{')) values.push_back(Json::parse(value));
  }
}

}  // namespace

Json NodeLookups::stored_script(const std::string& id) { return find_stored_script(state_->custom, id); }

Json NodeLookups::look_up(const TermsLookup& lookup) {
  return lookup.id ? get_values(lookup) : search_values(lookup, lookup.query);
}

Json NodeLookups::get_values(const TermsLookup& lookup) {
  const DocumentTarget target = resolve_for_read(*state_, lookup.index, lookup.routing);
  const std::optional<StoredDocument> document = reads_.get(target, *lookup.id);
  Json values = Json::array();
  if (!document) return values;
  if (!resolve_indices(*state_, lookup.index, {}).at(0).filter.is_null()) {
    // Only a search can tell whether the alias's filter lets the document through, so it must see this write.
    const std::optional<StoredDocument> searchable = reads_.get(target, *lookup.id, {.realtime = false});
    if (!searchable || searchable->stamp != document->stamp) orders_.refresh_or_throw({&target.index, 1});
    TermsLookup routed = lookup;
    routed.routing = target.routing.empty() ? *lookup.id : target.routing;
    return search_values(routed, Json::object({{"term", Json::object({{"_id", *lookup.id}})}}));
  }
  const Mapping& mapping = *target.index.metadata->mapping;
  if (!lookup.stored) {
    append_lookup_values(mapping.source().visible(document->source), lookup.path, values);
  } else if (const Json fields = StoredFields{{lookup.path}}.read(mapping, document->source); !fields.is_null()) {
    append_lookup_values(fields.dump(), lookup.path, values);
  }
  return values;
}

Json NodeLookups::search_values(const TermsLookup& lookup, const Json& query) {
  // As many as a search of these indices may return. More are refused, never left out.
  std::int64_t most = INT32_MAX;
  for (const IndexTarget& target : resolve_indices(*state_, lookup.index, {})) {
    most = std::min(most, target.index.metadata->settings.integer("index.max_result_window", 10'000));
  }
  Json body = Json::object({{"query", query}, {"size", most}, {"track_total_hits", most}, {"sort", "_doc"}});
  if (lookup.stored) body["stored_fields"] = lookup.path;
  const SearchResult found = searches_.search({.shards = {.indices = lookup.index, .routing = lookup.routing},
                                               .body = std::move(body),
                                               .options = {.allow_partial_results = false}});
  if (!found.total->exact) {
    throw illegal_argument(
        "the query of a terms lookup matches more than [{}] documents, the limit of [index.max_result_window]", most);
  }
  Json values = Json::array();
  for (const SearchResult::FetchedHit& hit : found.hits) {
    const Json members = hit.to_json();
    if (const Json* holder = members.find(lookup.stored ? "fields" : "_source")) {
      append_lookup_values(holder->dump(), lookup.path, values);
    }
  }
  return values;
}

}  // namespace troupe
