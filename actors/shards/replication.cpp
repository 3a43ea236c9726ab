#include "actors/shards/replication.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "actors/runtime/job_actor.hpp"
#include "actors/services/documents/forwarding.hpp"
#include "actors/shards/primary.hpp"
#include "actors/shards/shard_orders.hpp"

namespace troupe {
namespace {

CopyRole role_of(const ShardPlacement& placement, const ShardCopy& copy) {
  using Kind = CopyRole::Kind;
  const Kind kind = copy.state != ShardCopy::State::in_sync ? Kind::recovering
                    : placement.primary == copy.node        ? Kind::primary
                                                            : Kind::replica;
  return {kind, placement.primary_term, copy.allocation};
}

/// A damaged copy leaves the in-sync set, which has it rebuilt; if it was the primary, a replica takes over.
std::function<void()> report_of_failure(Replication& replication, const IndexMetadataPtr& index, std::uint32_t shard,
                                        std::int64_t term) {
  return [&replication, index, shard, term] {
    replication.keep_trying(fmt::format("give up a copy of [{}][{}]", index->name, shard),
                            [&node = replication.node, index, shard, term] {
                              const ClusterStatePtr state = node.state();
                              const IndexEntry* entry = state->same_index(*index);
                              if (entry != nullptr && (*entry->placement)[shard].primary_term > term) return;
                              try {
                                mark_copy_stale(node, *index, shard, term, node.id());
                              } catch (const Error& error) {
                                if (error.status != 404) throw;
                              }
                            });
  };
}

}  // namespace

void Replication::keep_trying(std::string purpose, std::function<void()> attempt) {
  using namespace std::chrono_literals;
  auto body = [purpose = std::move(purpose), attempt = std::move(attempt)] {
    const this_job::Cancellable when_the_node_leaves;
    for (std::chrono::milliseconds pause = 20ms;; pause = std::min<std::chrono::milliseconds>(2 * pause, 5s)) {
      try {
        return attempt();
      } catch (const Error& error) {
        if (pause > 500ms) spdlog::warn("could not {} yet: {}", purpose, error.reason);
      }
      this_job::sleep_for(pause);
    }
  };
  const std::lock_guard lock(mutex_);
  if (leaving_) return;
  const std::uint64_t number = ++last_job_;
  jobs_[number] = start_job(node.runtime(), std::move(body), [this, number](const std::optional<Error>& /*cancelled*/) {
    const std::lock_guard at_end(mutex_);
    jobs_.erase(number);
    ended_.notify_all();
  });
}

void Replication::leave() {
  std::unique_lock lock(mutex_);
  leaving_ = true;
  for (const auto& [number, job] : jobs_) job.cancel("the node is shutting down");
  ended_.wait(lock, [&] { return jobs_.empty(); });
}

void ShardHost::join(Node& node) {
  replication_ = std::make_shared<Replication>(node);
  serve_replicas(*replication_);
  serve_shard_orders(node);
  serve_documents(node);
}

void ShardHost::leave() { replication_->leave(); }

std::shared_ptr<const IndexShards> ShardHost::place(const IndexEntry* before, const IndexEntry& next,
                                                    const std::string& folder) {
  const IndexMetadataPtr& index = next.metadata;
  auto shards = before != nullptr ? std::make_shared<IndexShards>(*before->shards) : std::make_shared<IndexShards>();
  shards->actors.resize(index->shard_count);
  shards->statuses.resize(index->shard_count);
  shards->primaries.resize(index->shard_count);
  shards->replication = replication_.get();
  if (before != nullptr && before->metadata != index) update_shards(*shards, index);

  for (std::uint32_t shard = 0; shard < index->shard_count; ++shard) {
    const ShardPlacement& placement = (*next.placement)[shard];
    if (before != nullptr && (*before->placement)[shard] == placement) continue;
    const ShardCopy* copy = placement.copy_on(node_id_);
    const ShardFolder own(files_, folder, shard);
    ShardActor& actor = shards->actors[shard];
    std::shared_ptr<Primary>& primary = shards->primaries[shard];
    if (primary && (primary->term() != placement.primary_term || placement.primary != node_id_))
      std::exchange(primary, nullptr)->retire();

    if (copy == nullptr) {
      if (actor) ask_all<Done>(std::vector{std::pair(std::exchange(actor, nullptr), StopShard{StopMode::discard})});
      shards->statuses[shard] = nullptr;
      // Without a primary, these files may be the best that is left.
      if (!placement.primary.empty()) this_job::run_blocking(Runtime::Pool::disk, [&] { own.discard(); });
      continue;
    }

    const auto is_behind = [](const ShardCopy& other) { return other.state != ShardCopy::State::in_sync; };
    UseRole role{role_of(placement, *copy),
                 std::any_of(placement.copies.begin(), placement.copies.end(), is_behind),
                 {},
                 report_of_failure(*replication_, index, shard, placement.primary_term)};
    if (role.role.kind == CopyRole::Kind::primary) {
      if (!primary) primary = std::make_shared<Primary>(*replication_, index, shard, own, placement.primary_term);
      role.on_applied = [weak = std::weak_ptr(primary)](const AppliedWrites& applied) {
        if (const auto alive = weak.lock()) alive->enqueue(applied);
      };
    }
    if (actor) {
      ask_all<Done>(std::vector{std::pair(actor, std::move(role))});
    } else {
      start_copy(index, shard, folder, &role, *shards);
    }
    if (primary) primary->follow(placement, actor);
  }
  return shards;
}

}  // namespace troupe
