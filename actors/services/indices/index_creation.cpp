#include "actors/services/indices/index_creation.hpp"

#include <algorithm>

#include "actors/cluster/state/data_streams.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/cluster/state/rights.hpp"
#include "actors/services/indices/policy_assignment.hpp"
#include "actors/services/indices/templates.hpp"
#include "actors/services/indices/word_list_folder.hpp"
#include "actors/services/search/search_service.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"
#include "search/query/query.hpp"

namespace troupe {
namespace {

void check_unused(const ClusterState& state, const std::string& name) {
  if (const auto held = state.indices.find(name); held != state.indices.end()) {
    const std::string& uuid = held->second.metadata->uuid;
    throw index_exists("index [{}/{}] already exists", name, uuid).with("index", name).with("index_uuid", uuid);
  }
  if (state.aliases.contains(name)) throw invalid_index_name(name, "already exists as alias");
  if (state.data_streams.contains(name)) throw index_exists("data_stream [{}] already exists", name);
}

/// `definition` has the templates applied.
IndexMetadata instantiate_in(const ClusterState& state, const WordListFolder& word_lists, IndexDefinition definition,
                             const std::string& name, std::string_view provided_name) {
  if (const Json* replicas = state.settings.find("cluster.default_number_of_replicas")) {
    definition.settings.values.emplace("index.number_of_replicas", *replicas);
  }
  definition.settings = word_lists.with_texts(std::move(definition.settings));
  return definition.instantiate(name, std::string(provided_name));
}

const IndexMetadata& enter_index(SearchService& searches, ClusterState& state, IndexMetadata made) {
  const auto index = std::make_shared<const IndexMetadata>(std::move(made));
  check_alias_filters(searches, index->aliases);
  state.indices[index->name] = {.metadata = index};
  return *index;
}

Template require_stream_template(const ClusterState& state, const std::string& stream) {
  const std::string name = stream_template(state, stream);
  if (name.empty()) throw illegal_argument("no matching index template found for data stream [{}]", stream);
  return stored_template(state, Template::Kind::composable, name);
}

}  // namespace

const IndexMetadata& add_index(SearchService& searches, const WordListFolder& word_lists, ClusterState& state,
                               std::string_view provided_name, const IndexDefinition& requested) {
  const std::string name = resolve_date_math_name(provided_name, now_millis());
  // That is enough where a write creates the index; an endpoint that does nothing else asks for more.
  require_right(Right::write, name);
  for (const auto& alias : paced(requested.aliases))
    require_right_to_alias(state, resolve_date_math_name(alias.first, now_millis()));
  check_index_name(name);
  if (const std::string claimant =
          state.indices.contains(name) || requested.stands_alone ? "" : stream_template(state, name);
      !claimant.empty()) {
    throw illegal_argument(
        "cannot create index with name [{}], because it matches with template [{}] that creates data streams only, use "
        "create data stream api instead",
        name, claimant);
  }
  check_unused(state, name);
  IndexDefinition definition = requested.stands_alone ? requested : apply_templates(state, name, requested);
  const IndexMetadata& index =
      enter_index(searches, state, instantiate_in(state, word_lists, std::move(definition), name, provided_name));
  if (!requested.stands_alone) assign_policy_by_template(state, index);
  return index;
}

void check_new_data_stream(const ClusterState& state, const std::string& stream) {
  require_right(Right::write, stream);
  check_data_stream_name(stream);
  check_unused(state, stream);
  require_stream_template(state, stream);
}

const IndexMetadata& add_backing_index(SearchService& searches, const WordListFolder& word_lists, ClusterState& state,
                                       const std::string& stream) {
  const IndexEntry* newest = write_index_of(state, stream);
  if (!state.data_streams.contains(stream)) check_new_data_stream(state, stream);
  std::uint64_t generation = newest != nullptr ? *generation_of(stream, newest->metadata->name) + 1 : 1;
  // A backing index that was restored by itself is a plain one.
  while (state.has_name(backing_index_name(stream, generation))) ++generation;
  const std::string name = backing_index_name(stream, generation);
  check_index_name(name);
  IndexDefinition definition = backing_definition(state, require_stream_template(state, stream), name);
  IndexMetadata index = instantiate_in(state, word_lists, std::move(definition), name, name);
  index.data_stream = stream;
  const IndexMetadata& entered = enter_index(searches, state, std::move(index));
  assign_policy_by_template(state, entered);
  return entered;
}

void check_auto_create(const ClusterState& state, std::string_view name) {
  const std::string rule = state.settings.text("action.auto_create_index").value_or("true");
  if (rule == "true") return;
  for (std::string& pattern : split_list(rule == "false" ? "" : rule)) {
    std::erase(pattern, ' ');
    const bool forbids = pattern.starts_with('-');
    if (!glob_match(pattern.substr(forbids || pattern.starts_with('+') ? 1 : 0), name)) continue;
    if (!forbids) return;
    break;
  }
  Error error = index_not_found(name);
  error.reason += fmt::format(" and [action.auto_create_index] is [{}]", rule);
  throw std::move(error);
}

void check_alias_filters(SearchService& searches, const Aliases& aliases) {
  for (const auto& [name, alias] : aliases) {
    checkpoint();
    if (alias.filter.is_null()) continue;
    try {
      parse_query(alias.filter, *searches.parse_context());
    } catch (Error& error) {
      throw illegal_argument("failed to parse filter for alias [{}]", name).caused_by(std::move(error));
    }
  }
}

}  // namespace troupe
