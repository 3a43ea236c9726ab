#include "actors/cluster/cluster.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "actors/cluster/procedures.hpp"
#include "actors/cluster/state/data_streams.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "actors/cluster/state/refutation.hpp"
#include "actors/cluster/state/shard_limit.hpp"
#include "actors/cluster/stores/etcd_gateway.hpp"
#include "actors/cluster/stores/open_store.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/peers.hpp"
#include "actors/net/transport_settings.hpp"
#include "base/bytes.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Where nodes come and go, a tombstone also serves those that are away, so it stays until there are more than this.
constexpr std::size_t most_shared_tombstones = 500;
/// After a failure to read the store or to write to the folder.
constexpr std::chrono::seconds pause_before_following_again{1};

void log_members(const Members& before, const Members& after) {
  for (const auto& [id, member] : before) {
    if (!after.contains(id)) spdlog::warn("node {} has left the cluster", Json(member.name).dump());
  }
  for (const auto& [id, member] : after) {
    if (!before.contains(id) || before.at(id) != member)
      spdlog::info("node {} has joined the cluster", Json(member.name).dump());
  }
}

}  // namespace

Cluster::Cluster(Runtime& runtime, const LocalNode& self, const DataFolder& folder, MetadataStore& store, Peers& peers)
    : ClusterView(self), runtime_(runtime), folder_(folder), store_(store), peers_(peers), following_(runtime) {
  peers.serve(procedures::greet, [](Done done) { return done; });
  peers.serve(procedures::catch_up, [this](Done done) {
    std::vector<std::string> unreached = state()->member_ids();
    std::erase_if(unreached, [this](const std::string& node) { return peers_.reaches(node); });
    if (!unreached.empty()) peers_.call_each(procedures::greet, unreached, done);
    return done;
  });
}

void Cluster::join(std::vector<StateFollower*> followers) {
  followers_ = std::move(followers);
  peers_.open(*this);
  outwait_etcd([this] {
    store_.join(peers_.self());
    run_job(runtime_, [this] { take_first_state(); });
  });
  run_job(runtime_, [this] { spread_state(); });
  following_.start([this] { follow_store(); });
}

// It is planned for this process before any shard starts, so that none resumes the role of a forerunner.
void Cluster::take_first_state() {
  const Lock lock(updating_);
  if (admits_other_nodes(self().settings) && !seen_) {
    std::optional<SeenState> seen;
    this_job::run_blocking(Runtime::Pool::disk, [&] { seen.emplace(folder_.read_seen_metadata()); });
    seen_.emplace(std::move(*seen));
    newest_ = seen_->state();
    doomed_ = newest_->tombstones;
  }
  for (bool committed = false; !committed;) {
    read_store(Freshness::confirmed);
    if (is_refuted(*newest_)) throw illegal_state("{}", refuted_store_reason(*newest_));
    ClusterState first = *newest_;
    if (first.cluster_uuid.empty()) first.cluster_uuid = random_uuid();
    plan_placement(first, now_millis());
    EntryChanges changes = state_changes(*newest_, first);
    committed = commit(std::move(first), std::move(changes));
  }
  publish();
  stage_ = Stage::member;
}

void Cluster::leave() {
  following_.stop();
  store_.withdraw();
  run_job(runtime_, [this] {
    const Lock lock(updating_);
    if (std::exchange(stage_, Stage::left) == Stage::member && seen_) commit_departure();
  });
  store_.close();
}

// Otherwise a backup from while this node ran would look current to it, though others have gone on without its copies.
void Cluster::commit_departure() {
  try {
    if (!store_.is_away()) {
      read_store(Freshness::confirmed);
      commit(*newest_, {});  // Another's that comes first serves as well.
    }
  } catch (const Error& error) {
    spdlog::info("this node's stop is not recorded in etcd: {}", error.reason);
  }
  keep_in_folder();
  SeenState& seen = *seen_;
  this_job::run_blocking(Runtime::Pool::disk, [&] { seen.close(); });
}

void Cluster::follow_store() {
  const this_job::Cancellable between_rounds;
  for (bool troubled = false, settled = false;;) {
    store_.await_news(settled ? no_deadline : this_job::deadline_after(pause_before_following_again));
    try {
      settled = follow_once();
      if (std::exchange(troubled, false)) spdlog::info("the cluster's state can be read again");
    } catch (const Error& error) {
      settled = false;
      if (!std::exchange(troubled, true)) spdlog::warn("cannot follow the cluster's state: {}", error.reason);
    }
    this_job::heed_cancel();
  }
}

bool Cluster::follow_once() {
  const this_job::Cancellable not_now(false);
  const Lock lock(updating_);
  // The node lists itself again only in a store that it has just found to continue what it has seen.
  const bool lapsed = store_.has_lapsed();
  refresh(lapsed ? Freshness::confirmed : Freshness::heard);
  if (lapsed) store_.join(peers_.self());
  return !seen_ || seen_->state()->version == newest_->version;
}

void Cluster::spread_state() const { peers_.call_each(procedures::catch_up, state()->members_but(self().id), {}); }

ClusterStatePtr Cluster::latest_state() {
  const this_job::Cancellable not_now(false);
  const Lock lock(updating_);
  return refresh(Freshness::confirmed);
}

void Cluster::catch_up_to(std::uint64_t version) {
  if (this->version() >= version) return;
  const this_job::Cancellable not_now(false);
  const Lock lock(updating_);
  for (const Freshness freshness : {Freshness::heard, Freshness::confirmed}) {
    if (this->version() < version) refresh(freshness);
  }
}

ClusterStatePtr Cluster::refresh(Freshness freshness) {
  if (stage_ == Stage::left) throw node_closed("{}", shutting_down);
  if (stage_ == Stage::joining) throw node_not_connected("the node has not joined its cluster yet");
  read_store(freshness);
  return publish();
}

void Cluster::read_store(Freshness freshness) {
  MetadataStore::News news = store_.take_news(freshness);
  news.changes.merge(unread_);
  unread_ = std::move(news.changes);
  if (!unread_.empty() || news.version != stored_->version || news.members != stored_->members) {
    ClusterState next = *stored_;
    restore_changes(next, unread_);
    next.version = news.version;
    next.members = std::move(news.members);
    next.derive(self().settings, *stored_);
    stored_ = std::make_shared<const ClusterState>(std::move(next));
    unread_.clear();
  }
  if (stored_ == newest_) return;
  if (!continues(*stored_, *newest_)) {
    store_.withdraw();
    if (freshness == Freshness::confirmed && must_refute(*stored_, *newest_, self().id)) {
      if (EntryChanges word = refutation(*newest_, self().id); store_.commit(stored_->version, word))
        unread_ = std::move(word);
    }
    throw etcd_unusable("{}", stale_store_reason(*stored_, *newest_));
  }
  accept(stored_);
}

ClusterStatePtr Cluster::update(const Change& change) {
  const this_job::Cancellable not_now(false);
  ClusterStatePtr after = update_quietly(change);
  spread_state();
  return after;
}

ClusterStatePtr Cluster::update_quietly(const Change& change) {
  const this_job::Cancellable not_now(false);
  TaskList::Entry pending(pending_changes(), {}, false);
  const Lock lock(updating_);
  pending.set_status(true);
  for (;;) {
    ClusterStatePtr before = refresh(Freshness::confirmed);
    ClusterState next = *before;
    if (in_doubt_) {
      commit(std::move(next), {});  // It takes the version that the failed one was for, unless that one has.
      continue;
    }
    {
      const Refusable on_this_copy;
      change(next);
    }
    if (is_refuted(next) && !state_changes(*before, next).empty())
      throw etcd_unusable("{}", refuted_store_reason(next));
    check_write_indices(*before, next);
    next.derive(self().settings, *before);
    check_shard_limit(*before, next);
    note_deletions(*before, next);
    plan_placement(next, now_millis());

    EntryChanges changes = state_changes(*before, next);
    if (changes.empty()) return before;
    check_readable(changes);
    Spending::commit();
    if (commit(std::move(next), std::move(changes))) return publish();
  }
}

bool Cluster::commit(ClusterState next, EntryChanges changes) {
  const std::uint64_t version = newest_->version;
  if (std::exchange(in_doubt_, true) || writer_ == 0) writer_ = hash_bytes(random_uuid());
  if (seen_) {
    next.lineage.note_commit(writer_, version + 1);
    changes.merge(lineage_changes(newest_->lineage, next.lineage));
  }
  const std::optional<std::uint64_t> committed = store_.commit(version, changes);
  if (committed) {
    next.version = *committed;
    stored_ = std::make_shared<const ClusterState>(std::move(next));
    accept(stored_);
  } else {
    read_store(Freshness::confirmed);
  }
  in_doubt_ = false;
  return committed || newest_->lineage.has(writer_, version + 1);
}

// A tombstone may have come and gone while this node was away, so the lack of an index has to count as well.
void Cluster::accept(ClusterStatePtr next) {
  std::map<std::string, std::string> gone;
  std::vector<std::string> living;
  for_each_changed_index(*newest_, *next, [&](const IndexEntry* was, const IndexEntry* is) {
    if (was != nullptr) gone.emplace(was->metadata->uuid, was->metadata->name);
    if (is != nullptr) living.push_back(is->metadata->uuid);
  });
  for (const std::string& uuid : living) {
    gone.erase(uuid);
    doomed_.erase(uuid);
  }
  if (descends_from(*next, *newest_)) doomed_.insert(gone.begin(), gone.end());
  for (const auto& [uuid, name] : gone) {
    if (!doomed_.contains(uuid) && !next->tombstones.contains(uuid))
      spdlog::warn("etcd was rebuilt without the index {}; {} stays", Json(name).dump(), folder_.index_path(uuid));
  }
  newest_ = std::move(next);
}

void Cluster::note_deletions(const ClusterState& before, ClusterState& next) const {
  const std::size_t spared = next.can_grow() ? most_shared_tombstones : 0;
  for (auto uuid = removed_.begin(); uuid != removed_.end() && next.tombstones.size() > spared; ++uuid)
    next.tombstones.erase(*uuid);
  for_each_changed_index(before, next, [&](const IndexEntry* was, const IndexEntry* /*is*/) {
    if (was != nullptr && next.same_index(*was->metadata) == nullptr)
      next.tombstones.emplace(was->metadata->uuid, was->metadata->name);
  });
}

ClusterStatePtr Cluster::publish() {
  keep_in_folder();
  const ClusterStatePtr before = state();
  ClusterStatePtr after = newest_;
  if (after == before) return after;
  if (after->can_grow()) log_members(before->members, after->members);
  if (is_refuted(*after) && !is_refuted(*before)) spdlog::error("{}", refuted_store_reason(*after));
  peers_.follow(after->members);
  for (StateFollower* follower : followers_) follower->prepare(*before, *after);
  show(after);
  for (auto follower = followers_.rbegin(); follower != followers_.rend(); ++follower)
    (*follower)->conclude(*before, *after);
  remove_deleted(*after);
  return after;
}

void Cluster::keep_in_folder() {
  if (!seen_ || seen_->state()->version == newest_->version) return;
  ClusterStatePtr kept = newest_;
  // The folder is about to forget these indices, and a crash may come before their files are gone.
  if (!std::ranges::includes(kept->tombstones, doomed_)) {
    ClusterState with_doomed = *kept;
    with_doomed.tombstones.insert(doomed_.begin(), doomed_.end());
    kept = std::make_shared<const ClusterState>(std::move(with_doomed));
  }
  SeenState& seen = *seen_;
  this_job::run_blocking(Runtime::Pool::disk, [&] { seen.keep(kept); });
}

void Cluster::remove_deleted(const ClusterState& state) {
  std::erase_if(removed_, [&](const std::string& uuid) { return !state.tombstones.contains(uuid); });
  for (const auto& [uuid, name] : state.tombstones) {
    if (!removed_.contains(uuid)) doomed_.emplace(uuid, name);
  }
  if (doomed_.empty()) return;
  std::vector<std::string> due;
  due.reserve(doomed_.size());
  for (const auto& [uuid, name] : doomed_) due.push_back(uuid);
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    std::erase_if(due, [&](const std::string& uuid) { return !folder_.remove_index(uuid); });
  });
  for (const std::string& uuid : due) {
    doomed_.erase(uuid);
    if (state.tombstones.contains(uuid)) removed_.insert(uuid);
  }
}

}  // namespace troupe
