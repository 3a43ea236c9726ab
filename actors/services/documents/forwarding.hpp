#pragma once

// How reads and writes of documents reach a shard's copies in a cluster. All but `serve_documents` is for a job.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/documents/bulk.hpp"
#include "index/shard/stored_document.hpp"

namespace troupe {

/// As `write_to_shard`, wherever the primary is. Until the timeout it waits for one, and sends again the writes whose
/// primary has gone or been deposed. One that may have been applied by then is sent again only if that does no harm,
/// and otherwise gets a 503 `write_outcome_unknown_exception`.
void write_to_primary(Node& node, const IndexEntry& index, std::uint32_t shard, std::span<BulkItem* const> items,
                      const WriteOptions& options);

/// Asks the copies on `nodes` in turn, until one answers.
std::optional<StoredDocument> get_from_any_copy(const std::vector<std::string>& nodes, const IndexEntry& index,
                                                std::uint32_t shard, std::string_view id, bool realtime, bool refresh);

/// Answers what the two above ask of this node.
void serve_documents(Node& node);

}  // namespace troupe
