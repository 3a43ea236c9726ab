#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "actors/cluster/state/index_resolver.hpp"
#include "index/shard/stored_document.hpp"

namespace troupe {

/// The shard that holds an id. Throws a 400 if the index requires a routing value and the target has none.
std::uint32_t shard_of(const DocumentTarget& target, std::string_view id);

/// From a job: the document, with its whole source; none if there is none. With `realtime` it sees every
/// acknowledged write, otherwise what searches see. `target` comes from `resolve_for_read`.
std::optional<StoredDocument> get_document(const DocumentTarget& target, std::string_view id, bool realtime = true,
                                           bool refresh = false);
/// The same, from the copies that a search's `preference` would choose.
std::optional<StoredDocument> get_preferring(const Node& node, const std::string& preference,
                                             const DocumentTarget& target, std::string_view id, bool realtime,
                                             bool refresh);
/// The same, from this node's copy of the shard.
std::optional<StoredDocument> get_from_local_copy(const IndexShards& shards, std::uint32_t shard, std::string_view id,
                                                  bool realtime, bool refresh);

/// Adds to an error the members that name a shard.
Error at_shard(Error error, const IndexMetadata& index, std::uint32_t shard);
Error routing_missing(const IndexMetadata& index, std::string_view id);

}  // namespace troupe
