#include "cli/folders/detach_command.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "actors/cluster/state/refutation.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "cli/client/terminal_text.hpp"
#include "cli/folders/folder_summary.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Returns whether any shard is stale or lacking.
bool print_held_shards(const FolderSummary& folder) {
  AlignedTable table{{{"index"}, {"in sync"}, {"stale"}, {"lacking"}}};
  const auto listed = [](const std::vector<std::uint32_t>& shards) {
    return shards.empty() ? "-" : absl::StrJoin(shards, ",");
  };
  bool incomplete = false;
  for (const auto& [name, index] : folder.state.indices) {
    std::vector<std::uint32_t> in_sync;
    std::vector<std::uint32_t> stale;
    std::vector<std::uint32_t> lacking;
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      if (!folder.copies.contains({index.metadata->uuid, shard})) {
        lacking.push_back(shard);
      } else {
        (index.placement->at(shard).is_in_sync_on(folder.node) ? in_sync : stale).push_back(shard);
      }
    }
    incomplete = incomplete || in_sync.size() < index.metadata->shard_count;
    table.rows.push_back({name, listed(in_sync), listed(stale), listed(lacking)});
  }
  table.print();
  return incomplete;
}

/// Its history parts from the cluster's here. So it gets a UUID of its own, which keeps it from returning there.
ClusterState detached_state(const FolderSummary& folder) {
  ClusterState state = folder.state;
  state.cluster_uuid = random_uuid();
  state.transient_settings = {};
  state.lineage = {};
  state.custom.erase(refutations_kind);
  for (auto& [name, index] : state.indices) {
    IndexPlacement placement = *placement_on({.id = folder.node}, index.metadata->shard_count);
    for (std::uint32_t shard = 0; shard < placement.size(); ++shard) {
      const auto copy = folder.copies.find({index.metadata->uuid, shard});
      const std::int64_t written = copy == folder.copies.end() ? 0 : copy->second.term;
      placement[shard].primary_term = std::max(index.placement->at(shard).primary_term, written) + 1;
    }
    index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
  }
  return state;
}

}  // namespace

void detach_folder(const std::string& path, const Consent& consent) {
  const DataFolder folder(disk(), path, DataFolder::Use::inspect);
  const auto lock = lock_data_folder(path, FileLock::Mode::exclusive);
  const FolderSummary summary = summarize_folder(folder);
  fmt::print("The shards of node {}, as of its stop. It lacks whatever the cluster has written since.\n\n",
             summary.node);
  const bool incomplete = print_held_shards(summary);
  if (incomplete) fmt::print("\nA stale shard will be served as it is. One that is lacking will be red.\n");
  std::fflush(stdout);
  consent.require(incomplete);

  const ClusterState state = detached_state(summary);
  for (const auto& [name, index] : state.indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard)
      folder.note_opened(index.metadata->uuid, shard);
  }
  Entries metadata;
  apply_changes(metadata, state_changes({}, state));
  folder.leave_cluster(state.version, metadata);
  fmt::print("\nThe folder is a single node's. Start it without --etcd.\n");
}

}  // namespace troupe
