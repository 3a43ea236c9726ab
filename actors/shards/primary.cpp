#include "actors/shards/primary.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/shards/in_sync_set.hpp"

namespace troupe {
namespace {

constexpr std::size_t most_append_bytes = 4 << 20;
constexpr std::size_t file_piece_bytes = 1 << 20;

std::int64_t last_seq_no_of(const AppliedWrites& applied) { return applied.writes.back().stamp.seq_no; }

}  // namespace

Primary::Primary(Replication& replication, IndexMetadataPtr index, std::uint32_t shard, ShardFolder folder,
                 std::int64_t term)
    : replication_(replication),
      index_(std::move(index)),
      address_(ShardAddress::of(*index_, shard)),
      folder_(std::move(folder)),
      term_(term) {}

void Primary::follow(const ShardPlacement& placement, const ShardActor& actor, std::uint64_t version) {
  const Lock lock(mutex_);
  auto earlier = std::exchange(followers_, {});
  for (const ShardCopy& copy : placement.copies) {
    if (copy.node == placement.primary || copy.state == ShardCopy::State::absent) continue;
    if (auto known = earlier.extract(copy.allocation)) {
      followers_.insert(std::move(known));
      continue;
    }
    const FollowerPtr follower = followers_[copy.allocation] = std::make_shared<Follower>();
    follower->copy = copy;
    // Only this primary puts copies in sync. Should it find one all the same, no write passes until that is undone.
    follower->broken = copy.state == ShardCopy::State::in_sync;
    follower->live = follower->broken.load();
    attend_to(*follower, actor, version);
  }
  for (const auto& [allocation, follower] : earlier) follower->dropped = true;
}

void Primary::attend_to(Follower& follower, const ShardActor& actor, std::uint64_t version) {
  replication_.keep_trying(
      fmt::format("recover [{}][{}] on node [{}]", address_.index, address_.shard, follower.copy.node),
      [self = weak_from_this(), follower = follower.shared_from_this(), actor, version,
       &cluster = replication_.cluster] {
        cluster.changes().wait_until([&] { return cluster.state()->version >= version; });
        if (const auto primary = self.lock()) primary->recover(*follower, actor);
      });
}

void Primary::retire() {
  const Lock lock(mutex_);
  retired_ = true;
  for (const auto& [allocation, follower] : followers_) follower->dropped = true;
}

void Primary::enqueue(const AppliedWrites& applied) {
  const Lock lock(mutex_);
  const bool wanted =
      std::any_of(followers_.begin(), followers_.end(), [](const auto& entry) { return entry.second->live.load(); });
  if (wanted && !retired_) queue_.push_back(std::make_shared<AppliedWrites>(applied));
}

std::uint32_t Primary::replicate(std::int64_t seq_no, Visibility visibility) {
  std::atomic<std::uint32_t> reached = 0;
  std::vector<std::function<void()>> sends;
  {
    const Lock lock(mutex_);
    for (const auto& [allocation, follower] : followers_) {
      if (!follower->live) continue;
      sends.emplace_back([&, follower = follower] { reached += bring_to(*follower, seq_no, visibility) ? 1 : 0; });
    }
  }
  try {
    this_job::in_parallel(std::move(sends));
  } catch (const Error&) {
    trim_queue();
    throw;
  }
  trim_queue();
  // Retiring drops the followers, which is no proof that they have left the in-sync set.
  const Lock lock(mutex_);
  if (retired_) throw stale_primary("the primary of [{}][{}] has changed", address_.index, address_.shard);
  return reached;
}

bool Primary::bring_to(Follower& follower, std::int64_t seq_no, Visibility visibility) {
  const auto succeeds = [&](const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      spdlog::warn("the copy of [{}][{}] on node [{}] has missed a write: {}", address_.index, address_.shard,
                   follower.copy.node, error.reason);
      return false;
    }
  };
  {
    // After a failed call, no other may be sent before the follower is marked as broken.
    const Lock lock(follower.sending);
    const auto send = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(follower.sending) { send_queued(follower, seq_no); };
    if (follower.broken || follower.dropped || !succeeds(send)) {
      give_up(follower);
      return false;
    }
  }
  const auto show = [&] {
    replication_.peers.call(procedures::show, follower.copy.node, {address_, seq_no, visibility});
  };
  if (visibility == Visibility::later || succeeds(show)) return true;
  const Lock lock(follower.sending);
  give_up(follower);
  return false;
}

void Primary::send_queued(Follower& follower, std::int64_t seq_no) {
  while (follower.seq_no < seq_no) {
    std::vector<std::shared_ptr<const AppliedWrites>> due;
    std::size_t bytes = 0;
    {
      const Lock lock(mutex_);
      for (const auto& applied : queue_) {
        if (last_seq_no_of(*applied) <= follower.seq_no) continue;
        if (!due.empty() &&
            (bytes > most_append_bytes || applied->batch->index()->mapping != due[0]->batch->index()->mapping))
          break;
        bytes += due.emplace_back(applied)->batch->content_bytes();
      }
    }
    if (due.empty()) throw illegal_state("write [{}] is not in the queue", follower.seq_no + 1);
    const IndexMetadata& index = *due.front()->batch->index();
    std::string schema;
    if (std::exchange(follower.mapping, index.mapping) != index.mapping) append_schema_record(index, schema);
    std::vector<std::string> records;
    for (const auto& applied : due) append_writes_record(*applied, records.emplace_back());
    append(follower, std::move(schema), std::move(records), last_seq_no_of(*due.back()));
  }
}

void Primary::append(Follower& follower, std::string schema, std::vector<std::string> records,
                     std::int64_t last_seq_no) {
  const AppendCall call{
      address_, {term_, follower.copy.allocation}, follower.seq_no, std::move(schema), std::move(records)};
  replication_.peers.call(procedures::append, follower.copy.node, call);
  follower.seq_no = last_seq_no;
}

void Primary::give_up(Follower& follower) {
  // If etcd is away now, no later write may come to try again.
  if (!follower.broken.exchange(true)) attend_to(follower, ShardActor(), 0);
  if (!follower.dropped) mark_copy_stale(replication_.cluster, *index_, address_.shard, term_, follower.copy.node);
}

void Primary::trim_queue() {
  const Lock lock(mutex_);
  std::int64_t everywhere = INT64_MAX;
  for (const auto& [allocation, follower] : followers_) {
    if (follower->live && !follower->broken) everywhere = std::min<std::int64_t>(everywhere, follower->seq_no);
  }
  while (!queue_.empty() && last_seq_no_of(*queue_.front()) <= everywhere) queue_.pop_front();
}

std::string Primary::read_offered_file(const FileCall& call) const {
  std::shared_ptr<const PinnedCommit> offered;
  {
    const Lock lock(mutex_);
    if (const auto offer = offers_.find(call.allocation);
        offer != offers_.end() && followers_.contains(call.allocation))
      offered = offer->second;
  }
  if (!offered || !offered->files.contains(call.name)) throw stale_primary("[{}] is no longer on offer", call.name);
  std::string piece;
  this_job::run_blocking(Runtime::Pool::disk,
                         [&] { piece = offered->files.at(call.name)->bytes().substr(call.offset, file_piece_bytes); });
  return piece;
}

}  // namespace troupe
