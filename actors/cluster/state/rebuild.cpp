// Each folder has a *view*, the newest state that it has seen. Views need not be of one history: a node that was new,
// or had long been away, may have followed a restored store. So a version alone never says which of them is right; the
// history that holds the data is.

#include "actors/cluster/state/rebuild.hpp"

#include <algorithm>
#include <tuple>

#include "actors/cluster/state/refutation.hpp"

namespace troupe {
namespace {

/// A folder that was not given may have seen more than the others, and its node must find the cluster ahead of it.
constexpr std::int64_t rebuilt_term_lead = 1'000;
constexpr std::uint64_t rebuilt_version_lead = 1'000'000;

using ShortfallKind = RebuiltState::Shortfall::Kind;

class StateRebuilder {
 public:
  explicit StateRebuilder(std::span<const FolderSummary> folders) : folders_(folders) {
    for (std::size_t view = 0; view < folders.size(); ++view) {
      const FolderSummary& folder = folders[view];
      if (!given_.insert(folder.node).second) throw illegal_argument("the node [{}] is given twice", folder.node);
      if (folder.state.cluster_uuid != folders[0].state.cluster_uuid) {
        throw illegal_argument("the folders are of two clusters, [{}] and [{}]", folders[0].state.cluster_uuid,
                               folder.state.cluster_uuid);
      }
      for (const auto& [name, index] : folder.state.indices) {
        views_of_.try_emplace(index.metadata->uuid, folders.size()).first->second[view] = &index;
      }
      std::vector<bool>& ancestors = descends_.emplace_back();
      for (const FolderSummary& other : folders) ancestors.push_back(descends_from(folder.state, other.state));
    }
  }

  RebuiltState run() && {
    Weights copies;
    for (const FolderSummary& folder : folders_) copies.push_back(folder.copies.size());
    const std::size_t base = best_view(copies, [](std::size_t /*view*/) { return true; });
    take_all_but_indices(base);
    // The base's own indices come first, and keep their names.
    for (const bool in_base : {true, false}) {
      for (const auto& [uuid, views] : views_of_) {
        if ((views[base] != nullptr) == in_base && !is_deleted(uuid, views)) add_index(uuid, views, views[base]);
      }
    }
    return std::move(result_);
  }

 private:
  /// By folder: the index as that folder's view has it, or null.
  using IndexViews = std::vector<const IndexEntry*>;
  using Weights = std::vector<std::size_t>;

  /// The newest of the eligible views, in the history that has the most weight.
  template <class Eligible>
  std::size_t best_view(const Weights& weights, const Eligible& eligible) const {
    std::tuple<std::uint64_t, std::size_t, bool, std::uint64_t, std::size_t> best;
    for (std::size_t view = 0; view < folders_.size(); ++view) {
      if (!eligible(view)) continue;
      std::size_t weight = 0;
      for (std::size_t other = 0; other < folders_.size(); ++other)
        weight += descends_[view][other] ? weights[other] : 0;
      const ClusterState& state = folders_[view].state;
      best = std::max(best, {state.lineage.era(), weight, !is_refuted(state), state.version, view});
    }
    return std::get<4>(best);
  }

  void take_all_but_indices(std::size_t base) {
    const ClusterState& view = folders_[base].state;
    ClusterState& state = result_.state;
    state.cluster_uuid = view.cluster_uuid;
    state.persistent_settings = view.persistent_settings;
    state.transient_settings = view.transient_settings;
    state.custom = view.custom;
    state.custom.erase(refutations_kind);
    for (std::size_t other = 0; other < folders_.size(); ++other) {
      const ClusterState& seen = folders_[other].state;
      state.version = std::max(state.version, seen.version + rebuilt_version_lead);
      state.lineage.rebuild_with(seen.lineage);

      state.tombstones.insert(seen.tombstones.begin(), seen.tombstones.end());
      if (!descends_[base][other]) result_.forked_nodes.insert(folders_[other].node);
    }
  }

  bool is_deleted(const std::string& uuid, const IndexViews& views) const {
    for (std::size_t later = 0; later < views.size(); ++later) {
      for (std::size_t earlier = 0; views[later] == nullptr && earlier < views.size(); ++earlier) {
        if (views[earlier] != nullptr && descends_[later][earlier]) return true;
      }
    }
    return result_.state.tombstones.contains(uuid);
  }

  /// The folders that have a copy of the shard, with its position, the best first.
  std::vector<std::pair<CopyPosition, std::size_t>> holders_of(const std::string& uuid, std::uint32_t shard) const {
    std::vector<std::pair<CopyPosition, std::size_t>> holders;
    const std::pair key(uuid, shard);
    for (std::size_t folder = 0; folder < folders_.size(); ++folder) {
      const auto& copies = folders_[folder].copies;
      if (const auto found = copies.find(key); found != copies.end()) holders.emplace_back(found->second, folder);
    }
    std::sort(holders.rbegin(), holders.rend());
    return holders;
  }

  void add_index(const std::string& uuid, const IndexViews& views, const IndexEntry* in_base) {
    const auto knows = [&](std::size_t view) { return views[view] != nullptr; };
    const IndexEntry* any = *std::ranges::find_if(views, [](const IndexEntry* index) { return index != nullptr; });
    Weights best_copies(folders_.size());
    for (std::uint32_t shard = 0; shard < any->metadata->shard_count; ++shard) {
      const auto holders = holders_of(uuid, shard);
      for (const auto& [position, folder] : holders) best_copies[folder] += position == holders[0].first ? 1 : 0;
    }
    const IndexEntry& newest = *views[best_view(best_copies, knows)];

    const IndexMetadataPtr metadata = fitted(newest.metadata, in_base);
    auto placement = std::make_shared<IndexPlacement>();
    for (std::uint32_t shard = 0; shard < metadata->shard_count; ++shard) {
      placement->push_back(place(*metadata, shard, newest.placement->at(shard)));
      std::int64_t& term = placement->back().primary_term;
      for (const IndexEntry* view : views) {
        if (view != nullptr) term = std::max(term, view->placement->at(shard).primary_term);
      }
      term += rebuilt_term_lead;
    }
    result_.state.indices[metadata->name] = {metadata, std::move(placement)};
  }

  /// Names and aliases must agree across indices, which only those of one history are sure to do.
  IndexMetadataPtr fitted(const IndexMetadataPtr& newest, const IndexEntry* in_base) {
    auto index = std::make_shared<IndexMetadata>(*newest);
    if (in_base != nullptr) {
      index->name = in_base->metadata->name;
      index->aliases = in_base->metadata->aliases;
      index->data_stream = in_base->metadata->data_stream;
    } else {
      for (int number = 1; names_.contains(index->name); ++number)
        index->name = fmt::format("{}-rebuilt-{}", newest->name, number);
      if (index->name != newest->name) result_.renamed.emplace(index->name, newest->name);
      if (index->name != newest->name ||
          (names_.contains(index->data_stream) && !streams_.contains(index->data_stream)))
        index->data_stream.clear();
      names_.insert(index->name);
      std::erase_if(index->aliases, [&](const auto& alias) { return names_.contains(alias.first); });
    }
    names_.insert(index->name);
    if (!index->data_stream.empty()) names_.insert(*streams_.insert(index->data_stream).first);
    for (const auto& [name, alias] : index->aliases) names_.insert(name);
    return index;
  }

  ShardPlacement place(const IndexMetadata& index, std::uint32_t number, const ShardPlacement& viewed) {
    const auto holders = holders_of(index.uuid, number);
    const bool whole = std::ranges::any_of(
        holders, [&](const auto& held) { return viewed.is_in_sync_on(folders_[held.second].node); });
    const bool awaits = std::ranges::any_of(
        viewed.copies, [&](const ShardCopy& copy) { return copy.in_sync && !given_.contains(copy.node); });
    const bool from_holders = whole || (!awaits && !holders.empty());
    // A node that was not given may have begun to write after the others had last heard of the shard.
    const bool blank = viewed.blank && holders.empty() && !awaits;
    if (!whole && !blank) {
      const ShortfallKind kind = awaits         ? ShortfallKind::waits
                                 : from_holders ? ShortfallKind::stale
                                                : ShortfallKind::lost;
      result_.shortfalls.push_back({index.name, number, kind});
    }

    ShardPlacement shard{.wanted = viewed.wanted, .closed = viewed.closed, .blank = blank};
    const auto list = [&](const std::string& node, bool in_sync) {
      if (shard.copy_on(node) == nullptr)
        shard.copies.push_back({.node = node, .state = ShardCopy::State::absent, .in_sync = in_sync, .awaited = true});
    };
    for (const auto& [position, folder] : holders) {
      const std::string& node = folders_[folder].node;
      list(node, from_holders && position == holders[0].first);
      shard.primary_term = std::max(shard.primary_term, position.term);
    }
    for (const ShardCopy& copy : viewed.copies) {
      if (!given_.contains(copy.node)) result_.missing_nodes.insert(copy.node);
      if (!from_holders && copy.in_sync) list(copy.node, true);
    }
    return shard;
  }

  std::span<const FolderSummary> folders_;
  std::set<std::string> given_;
  /// Whether one view descends from another.
  std::vector<std::vector<bool>> descends_;
  /// By index UUID.
  std::map<std::string, IndexViews> views_of_;
  /// Of the indices, aliases and data streams so far, and of the streams alone.
  std::set<std::string> names_;
  std::set<std::string> streams_;
  RebuiltState result_;
};

}  // namespace

bool RebuiltState::risks_data() const {
  return !missing_nodes.empty() ||
         std::ranges::any_of(shortfalls, [](const Shortfall& shard) { return shard.kind == Shortfall::Kind::stale; });
}

RebuiltState rebuild_state(std::span<const FolderSummary> folders) { return StateRebuilder(folders).run(); }

}  // namespace troupe
