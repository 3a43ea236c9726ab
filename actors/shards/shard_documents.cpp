#include "actors/shards/shard_documents.hpp"

#include "actors/runtime/job_actor.hpp"
#include "actors/shards/local_copy.hpp"
#include "actors/shards/primary.hpp"
#include "index/shard/segment_set.hpp"

namespace troupe {

bool ShardDocuments::is_primary() const { return copy_->primary != nullptr; }

bool ShardDocuments::recovers() const { return copy_->status->state == ShardStatus::State::recovering; }

std::optional<StoredDocument> ShardDocuments::get(std::string_view id, bool realtime) const {
  auto found = ask<Whereabouts>(copy_->actor, FindDocument{std::string(id), realtime});
  return found.segments ? found.segments->read(id) : std::move(found.document);
}

std::vector<WriteOutcome> ShardDocuments::apply(std::shared_ptr<WriteBatch> batch) const {
  batch->locate(*ask<Whereabouts>(copy_->actor, FindDocument{{}, true}).segments);
  return ask<WriteOutcomes>(copy_->actor, ApplyWrites{copy_->primary->term(), std::move(batch)});
}

Acknowledged ShardDocuments::await(std::int64_t seq_no, Visibility visibility) const {
  // The log is synced here while the replicas sync theirs.
  const std::uint32_t replicas = copy_->primary->replicate(seq_no, visibility);
  auto acknowledged = ask<Acknowledged>(copy_->actor, AwaitWrites{seq_no, visibility});
  acknowledged.copies += replicas;
  return acknowledged;
}

void ShardDocuments::refresh() const { ask<Done>(copy_->actor, Refresh()); }

DocumentCounters& ShardDocuments::counters() const { return copy_->status->documents; }

}  // namespace troupe
