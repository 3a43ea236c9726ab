#include "actors/shards/shard_documents.hpp"

#include <utility>

#include "actors/runtime/job_actor.hpp"
#include "actors/shards/primary.hpp"
#include "actors/shards/protocols.hpp"
#include "index/shard/segment_set.hpp"

namespace troupe {
namespace {

Primary* primary_of(const IndexShards& shards, std::uint32_t shard) {
  return shards.primaries.empty() ? nullptr : shards.primaries[shard].get();
}

}  // namespace

std::optional<StoredDocument> ShardDocuments::get(std::string_view id, bool realtime) const {
  auto found = ask<Whereabouts>(shards_.actors[shard_], FindDocument{std::string(id), realtime});
  return found.segments ? found.segments->read(id) : std::move(found.document);
}

std::vector<WriteOutcome> ShardDocuments::apply(std::shared_ptr<WriteBatch> batch) const {
  const ShardActor& actor = shards_.actors[shard_];
  const Primary* primary = primary_of(shards_, shard_);
  batch->locate(*ask<Whereabouts>(actor, FindDocument{{}, true}).segments);
  return ask<WriteOutcomes>(actor, ApplyWrites{primary ? primary->term() : 0, std::move(batch)});
}

Acknowledged ShardDocuments::await(std::int64_t seq_no, Visibility visibility) const {
  // The log is synced here while the replicas sync theirs.
  Primary* primary = primary_of(shards_, shard_);
  const std::uint32_t replicas = primary != nullptr ? primary->replicate(seq_no, visibility) : 0;
  auto acknowledged = ask<Acknowledged>(shards_.actors[shard_], AwaitWrites{seq_no, visibility});
  acknowledged.copies += replicas;
  return acknowledged;
}

void ShardDocuments::refresh() const { ask<Done>(shards_.actors[shard_], Refresh()); }

DocumentCounters& ShardDocuments::counters() const { return shards_.statuses[shard_]->documents; }

}  // namespace troupe
