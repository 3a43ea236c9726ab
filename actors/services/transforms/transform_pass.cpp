#include "actors/services/transforms/transform_pass.hpp"

#include <algorithm>

#include "actors/services/transforms/checkpoints.hpp"
#include "actors/services/transforms/summary_update.hpp"
#include "actors/shards/shard_orders.hpp"
#include "base/fiber.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Each save is a commit of the cluster's metadata.
constexpr std::int64_t millis_between_saves = 1000;

class TransformPass {
 public:
  TransformPass(const TransformTools& tools, TransformRecord& record, const PassOwner& owner)
      : tools_(tools), record_(record), owner_(owner) {}

  bool run() {
    const std::int64_t began = now_millis();
    if (!(transform_.continuous ? run_continuous() : run_once())) return false;
    progress_.covered_millis = began;
    return true;
  }

 private:
  using Writes = std::vector<TargetIndex::Write>;
  using WritesOf = std::function<Writes(const std::vector<SourceGroup>&)>;

  bool run_once() {
    refresh_source();
    const Pivot pivot(tools_, transform_, view_);
    const TargetIndex target(tools_, transform_);
    const auto writes_of = [&](const std::vector<SourceGroup>& groups) {
      Writes writes;
      for (const SourceGroup& group : groups) {
        writes.push_back({pivot.id_of(group.key), pivot.document_of(group.key, pivot.total_of(group))});
        writes.back().document["transform._id"] = transform_.id;
        checkpoint();
      }
      return writes;
    };
    return start() && run_pages(pivot, target, {}, writes_of);
  }

  bool run_continuous() {
    const bool resumed = !progress_.pass.empty();
    const bool whole = progress_.covered.is_null();
    if (!resumed) progress_.pending = fresh_checkpoints();
    const Json changes = whole ? Json() : changes_query(*tools_.cluster.state(), progress_.covered, progress_.pending);
    if (!whole && changes.is_null() && !resumed && !progress_.covered_baselines.is_null()) {
      progress_.pending = {};
      return false;
    }
    // A copy that has come into sync since may not show all that the checkpoints cover.
    refresh_source();
    view_.freeze();
    const SourceCensus census = SourceCensus::take(view_, transform_, progress_);
    if (!resumed) {
      progress_.pass = random_uuid();
      progress_.after_key = {};
      progress_.pending_baselines = census.baselines;
    }
    // An index that is out of reach now has its turn when it returns.
    std::erase_if(progress_.pending.members(),
                  [&](const JsonMember& index) { return !census.indices.contains(index.key); });

    const Pivot pivot(tools_, transform_, view_, SummaryUpdate::counted_writes(progress_, census));
    SummaryUpdate update(*tools_.cluster.state(), record_, census, pivot);
    const TargetIndex target(tools_, transform_);
    target.refresh();
    const auto writes_of = [&](const std::vector<SourceGroup>& groups) {
      Json::Array ids;
      for (const SourceGroup& group : groups) ids.emplace_back(pivot.id_of(group.key));
      return writes_for(groups, target.read(ids), pivot, update);
    };
    if (!start() || ((whole || !changes.is_null()) && !run_pages(pivot, target, changes, writes_of))) return false;
    if (update.needs_sweep() && !sweep(pivot, target, update)) return false;
    cover_pending();
    return true;
  }

  void refresh_source() { tools_.shards.refresh_or_throw(source_indices(*tools_.cluster.state(), transform_)); }

  Json fresh_checkpoints() {
    const auto read = [&] {
      refresh_source();
      return tools_.checkpoints.read(source_indices(*tools_.cluster.state(), transform_));
    };
    // A copy that came into sync just after the refresh must not make counted documents look deleted.
    Json checkpoints = read();
    return goes_back(progress_.covered, checkpoints) ? read() : checkpoints;
  }

  /// No group may name a pass that a crash would forget.
  bool start() {
    progress_.status = "started";
    return owner_.save();
  }

  static Writes writes_for(const std::vector<SourceGroup>& groups, const StoredGroups& stored, const Pivot& pivot,
                           SummaryUpdate& update) {
    const StoredGroup none;
    Writes writes;
    for (const SourceGroup& group : groups) {
      const auto found = stored.find(pivot.id_of(group.key));
      if (auto write = update.write_for(group, found == stored.end() ? none : found->second))
        writes.push_back(std::move(*write));
      checkpoint();
    }
    return writes;
  }

  /// The documents were read before the lead is confirmed, so a write by a later leader fails their conditions.
  bool write(const TargetIndex& target, const Writes& writes, std::int64_t began) {
    const std::int64_t searched = now_millis();
    if (!owner_.confirm()) return false;
    target.write(writes);
    progress_.count("pages_processed", 1);
    progress_.count("documents_indexed", static_cast<std::int64_t>(writes.size()));
    progress_.count("search_time_in_millis", searched - began);
    progress_.count("index_time_in_millis", now_millis() - searched);
    return true;
  }

  /// Goes through the groups that `changes` touch, or all if it is null. Whoever sees that the pass has ended can
  /// search its results.
  bool run_pages(const Pivot& pivot, const TargetIndex& target, const Json& changes, const WritesOf& writes_of) {
    do {
      const std::int64_t began = now_millis();
      const Pivot::Page page = changes.is_null() ? pivot.all_groups(progress_.after_key)
                                                 : pivot.changed_groups(changes, progress_.after_key);
      if (!write(target, writes_of(page.groups), began)) return false;
      for (const SourceGroup& group : page.groups) {
        for (const auto& [uuid, share] : group.shares)
          progress_.count("documents_processed", static_cast<std::int64_t>(share.live.doc_count));
      }
      progress_.after_key = page.after_key;
      const bool is_due = now_millis() - progress_.updated_millis >= millis_between_saves;
      if (!progress_.after_key.is_null() && is_due && !owner_.save()) return false;
    } while (!progress_.after_key.is_null());
    target.refresh();
    return true;
  }

  /// Finds in the target the groups that have only lost documents.
  bool sweep(const Pivot& pivot, const TargetIndex& target, SummaryUpdate& update) {
    bool owned = true;
    target.scan([&](const StoredGroups& stored) {
      const std::int64_t began = now_millis();
      Json::Array keys;
      for (const auto& [id, group] : stored) {
        if (Json key = update.key_to_sweep(id, group.document); !key.is_null()) keys.push_back(std::move(key));
        checkpoint();
      }
      if (!keys.empty()) owned = write(target, writes_for(pivot.listed_groups(keys), stored, pivot, update), began);
      return owned;
    });
    target.refresh();
    return owned;
  }

  /// An index that is closed, or no longer part of the source, keeps its checkpoint for as long as it exists.
  void cover_pending() {
    Json covered = Json::object();
    Json baselines = Json::object();
    const ClusterStatePtr state = tools_.cluster.state();
    for (const auto& [name, index] : state->indices) {
      const std::string& uuid = index.metadata->uuid;
      const bool passed = progress_.pending.find(uuid) != nullptr;
      if (const Json* own = (passed ? progress_.pending : progress_.covered).find(uuid)) covered[uuid] = *own;
      if (const Json* own = (passed ? progress_.pending_baselines : progress_.covered_baselines).find(uuid))
        baselines[uuid] = *own;
    }
    progress_.covered = std::move(covered);
    progress_.covered_baselines = std::move(baselines);
    progress_.pending = progress_.pending_baselines = {};
    progress_.pass.clear();
  }

  const TransformTools& tools_;
  TransformRecord& record_;
  const PassOwner& owner_;
  const Transform& transform_ = record_.transform;
  TransformProgress& progress_ = record_.progress;
  SourceView view_{tools_.searches, transform_};
};

}  // namespace

bool run_transform_pass(const TransformTools& tools, TransformRecord& record, const PassOwner& owner) {
  return TransformPass(tools, record, owner).run();
}

}  // namespace troupe
