#include "cli/folders/rebuild_command.hpp"

#include <algorithm>
#include <span>

#include "actors/cluster/state/refutation.hpp"
#include "actors/cluster/stores/etcd_store.hpp"
#include "actors/cluster/stores/first_format.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/transport_settings.hpp"
#include "cli/client/terminal_text.hpp"
#include "cli/folders/folder_summary.hpp"

namespace troupe {
namespace {

void refuse_sound_etcd(const ClusterState& stored, std::span<const FolderSummary> folders) {
  if (stored.cluster_uuid != folders.front().state.cluster_uuid && !stored.indices.empty()) {
    throw illegal_argument("etcd holds another cluster, [{}], which has indices; nothing was changed",
                           stored.cluster_uuid);
  }
  if (!is_refuted(stored) &&
      std::ranges::all_of(folders, [&](const FolderSummary& folder) { return continues(stored, folder.state); }))
    throw illegal_argument("etcd is current: these nodes can start with it as it is; nothing was changed");
}

void print_folders(const std::vector<std::string>& paths, std::span<const FolderSummary> folders) {
  AlignedTable table{{{"folder"}, {"node"}, {"version", true}, {"copies", true}}};
  for (std::size_t i = 0; i < folders.size(); ++i) {
    table.rows.push_back({paths[i], folders[i].node, std::to_string(folders[i].state.version),
                          std::to_string(folders[i].copies.size())});
  }
  table.print();
}

void print_rebuilt_indices(const ClusterState& state) {
  AlignedTable table{{{"index"}, {"shards", true}, {"copies in sync", true}, {"copies behind", true}}};
  for (const auto& [name, index] : state.indices) {
    std::size_t in_sync = 0;
    std::size_t behind = 0;
    for (const ShardPlacement& shard : *index.placement) {
      for (const ShardCopy& copy : shard.copies) ++(copy.in_sync ? in_sync : behind);
    }
    table.rows.push_back(
        {name, std::to_string(index.metadata->shard_count), std::to_string(in_sync), std::to_string(behind)});
  }
  table.print();
}

std::string_view shortfall_text(RebuiltState::Shortfall::Kind kind) {
  using Kind = RebuiltState::Shortfall::Kind;
  if (kind == Kind::waits) return "will wait for a node whose folder was not given";
  return kind == Kind::stale ? "will go on from a stale copy" : "has no whole copy, and will be red";
}

void print_rebuild_warnings(const RebuiltState& rebuilt) {
  for (const std::string& node : rebuilt.missing_nodes)
    fmt::print("The node {} holds copies, and its folder was not given. What only it has may be lost.\n", node);
  for (const std::string& node : rebuilt.forked_nodes) {
    fmt::print("The node {} has followed another history. Its indices are kept, and its other changes are not.\n",
               node);
  }
  for (const auto& [name, was] : rebuilt.renamed)
    fmt::print("Two indices are called {}; one will be {}.\n", printable(was), printable(name));
  for (const auto& [index, shard, kind] : rebuilt.shortfalls)
    fmt::print("{}[{}] {}.\n", printable(index), shard, shortfall_text(kind));
}

}  // namespace

void rebuild_etcd(const Settings& node_settings, const std::vector<std::string>& folders, const Consent& consent) {
  if (!admits_other_nodes(node_settings)) throw illegal_argument("name the etcd to rebuild with --etcd");
  EtcdStore store(node_settings);
  std::vector<FolderSummary> summaries;
  summaries.reserve(folders.size());
  for (const std::string& folder : folders) summaries.push_back(read_summary(folder));
  RebuiltState rebuilt = rebuild_state(summaries);

  // A node that joins after this commits, so the rebuild's own commit then fails.
  if (const auto live = store.outlasting_member([](const Member& /*member*/) { return true; }))
    throw illegal_argument("the node [{}] is live; stop all nodes first. Nothing was changed", live->name);
  const EtcdStore::Contents contents = store.read_all();
  Entries upgraded = contents.entries;
  apply_changes(upgraded, first_format_upgrade(upgraded));
  const ClusterState stored = restore_state(contents.version, upgraded);
  refuse_sound_etcd(stored, summaries);

  for (const auto& [node, version] : stored.definitions(refutations_kind)) {
    if (std::ranges::find(summaries, node, &FolderSummary::node) == summaries.end()) rebuilt.missing_nodes.insert(node);
  }
  // Nodes that have followed what etcd holds now must find the new state ahead of that too.
  ClusterState& state = rebuilt.state;
  state.version = std::max(state.version, stored.version + 1);
  state.lineage = Lineage(std::max(state.lineage.era(), stored.lineage.era() + 1), state.lineage.writers());

  print_folders(folders, summaries);
  fmt::print(
      "\netcd {}. It will hold the cluster [{}], with these indices:\n\n",
      stored.version == 0 ? "is empty" : fmt::format("has version {} of [{}]", stored.version, stored.cluster_uuid),
      state.cluster_uuid);
  print_rebuilt_indices(state);
  fmt::print("\n");
  print_rebuild_warnings(rebuilt);
  std::fflush(stdout);
  consent.require(rebuilt.risks_data());

  Entries entries;
  apply_changes(entries, state_changes({}, state));
  apply_changes(entries, format_mark());
  store.commit_as(contents.version, state.version, changes_between(contents.entries, entries));
  if (store.read_all().entries != entries) throw illegal_state("etcd has changed meanwhile; stop all nodes first");
  fmt::print("etcd is rebuilt. Start the nodes.\n");
}

}  // namespace troupe
