#pragma once

// The steps of creating an index, for use within `Cluster::update`.

#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "index/metadata/index_definition.hpp"

namespace troupe {

class SearchService;
class WordListFolder;

/// Adds a new index, with the templates applied. `provided_name` may hold date math. Throws a 400.
const IndexMetadata& add_index(SearchService& searches, const WordListFolder& word_lists, ClusterState& state,
                               std::string_view provided_name, const IndexDefinition& requested);

/// Adds the stream's next write index, or its first, which creates the stream. Throws a 400.
const IndexMetadata& add_backing_index(SearchService& searches, const WordListFolder& word_lists, ClusterState& state,
                                       const std::string& stream);
/// Throws unless the caller can create a stream of this name.
void check_new_data_stream(const ClusterState& state, const std::string& stream);

/// Throws a 404 unless `action.auto_create_index` lets a write create this index.
void check_auto_create(const ClusterState& state, std::string_view name);
/// Throws a 400 if a filter is no query.
void check_alias_filters(SearchService& searches, const Aliases& aliases);

}  // namespace troupe
