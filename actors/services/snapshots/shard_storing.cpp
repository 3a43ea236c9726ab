#include "actors/services/snapshots/shard_storing.hpp"

#include "actors/cluster/state/index_resolver.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/services/snapshots/repositories.hpp"
#include "actors/shards/local_copy.hpp"

namespace troupe {
namespace {

MappedSegments capture_segments(const ShardActor& actor, const ShardFolder& folder) {
  try {
    ask<Done>(actor, Flush{false});
  } catch (const Error& error) {
    // A backup may be the very way to free the disk, and needs the writes only to be in segments.
    if (!error.is(disk_full)) throw;
    ask<Done>(actor, Refresh());
  }
  // Each attempt fails only if a merge ends in the moment between the answer and the mapping.
  for (int attempt = 0; attempt < 100; ++attempt) {
    auto mapped = MappedSegments::map(folder, ask<Whereabouts>(actor, FindDocument{{}, true}).segments);
    if (mapped) return std::move(*mapped);
  }
  throw corrupt_index("a segment is missing in [{}]", folder.path());
}

}  // namespace

StoredShard store_own_copy(const ClusterView& cluster, const ShardHost& host, FileSystem& files,
                           const StoreShard& request) {
  require_open_index(*cluster.state(), request.shard.index, request.shard.uuid);
  const auto copy = host.in_sync_copy_of(request.shard);
  const NamedRepository repository(cluster, files, request.repository);
  // The asking node's lock would not keep deletes away if that node died meanwhile.
  const auto held = repository.lock_for_reading();
  repository.require_shared(repository.folder().lock_path(request.backup));
  StoredShard stored;
  copy->minding_damage([&] {
    const MappedSegments segments = capture_segments(copy->actor, host.folder_of(request.shard));
    stored = {{}, cluster.state()->version};
    this_job::run_blocking(Runtime::Pool::merge, [&] { stored.shard = repository.folder().store(segments); });
  });
  return stored;
}

}  // namespace troupe
