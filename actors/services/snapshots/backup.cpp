#include "actors/services/snapshots/backup.hpp"

#include <optional>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/services/snapshots/global_state.hpp"
#include "actors/services/snapshots/restore.hpp"
#include "actors/shards/protocols.hpp"
#include "actors/shards/shards.hpp"
#include "base/msgpack.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

constexpr const char* store_shard_procedure = "backup/store_shard";
/// How long a backup waits for a shard to have a primary that answers.
constexpr std::chrono::seconds primary_patience{30};
constexpr std::chrono::seconds progress_interval{1};

struct StoreShard {
  std::string repository;
  std::string backup;
  std::string index;
  std::string index_uuid;
  std::uint32_t shard = 0;
  TROUPE_FIELDS(repository, backup, index, index_uuid, shard)
};

struct StoredShard {
  BackupShard shard;
  /// Of a state whose mapping has the fields of the shard's documents.
  std::uint64_t state_version = 0;
  TROUPE_FIELDS(shard, state_version)
};

/// The shard's segments once they hold every write that was acknowledged before the call.
MappedSegments capture_segments(Node& node, const IndexEntry& index, std::uint32_t shard) {
  const ShardActor& actor = index.shards->actors[shard];
  const ShardFolder folder(node.files(), fmt::format("{}/{}", node.folder_of(*index.metadata), shard));
  ask<Done>(actor, Flush{false});
  // Each attempt fails only if a merge ends in the moment between the answer and the mapping.
  for (int attempt = 0; attempt < 100; ++attempt) {
    auto mapped = MappedSegments::map(folder, ask<Whereabouts>(actor, FindDocument{{}, true}).segments);
    if (mapped) return std::move(*mapped);
  }
  throw corrupt_index("a segment is missing in [{}]", folder.path());
}

StoredShard store_local_shard(Node& node, const StoreShard& request) {
  const ClusterStatePtr state = node.state();
  const IndexEntry* index = state->same_index({.name = request.index, .uuid = request.index_uuid});
  if (index == nullptr) throw index_not_found(request.index);
  if (!index->shards) throw index_closed(*index->metadata);
  if (!has_in_sync_copy(node, *index, request.shard))
    throw unavailable_shards("[{}][{}] has left the node [{}]", request.index, request.shard, node.name());
  const NamedRepository repository(node, request.repository);
  // The asking node's lock would not keep deletes away if that node died meanwhile.
  const auto held = repository.lock_for_reading();
  repository.require_shared(repository.folder().lock_path(request.backup));
  const MappedSegments segments = capture_segments(node, *index, request.shard);
  StoredShard stored{{}, node.state()->version};
  this_job::run_blocking(Runtime::Pool::merge, [&] { stored.shard = repository.folder().store(segments); });
  return stored;
}

StoredShard store_on_primary(Node& node, const ShardPlacement& placement, const StoreShard& request) {
  if (placement.primary.empty())
    throw unavailable_shards("[{}][{}] primary shard is not active", request.index, request.shard);
  return unpack<StoredShard>(node.peers()->call({placement.primary, store_shard_procedure, pack(request)}));
}

IndexEntry current_entry(const Node& node, const IndexEntry& index) {
  const ClusterStatePtr state = node.state();
  const IndexEntry* current = state->same_index(*index.metadata);
  if (current == nullptr) throw index_not_found(index.metadata->name);
  return *current;
}

Error invalid_backup_name(const NamedRepository& repository, std::string_view name, std::string_view problem) {
  return {400, "invalid_snapshot_name_exception",
          fmt::format("[{}:{}] Invalid snapshot name [{}], {}", repository.name(), name, name, problem)};
}

}  // namespace

void serve_backups(Node& node) {
  node.files().remove(restore_staging_folder(node));
  if (node.peers() == nullptr) return;
  serve_repository_checks(node);
  node.peers()->serve(store_shard_procedure, [&node](std::string_view request) {
    return pack(store_local_shard(node, unpack<StoreShard>(request)));
  });
}

Backup::Backup(Node& node, NamedRepository repository, const std::string& name, std::vector<IndexEntry> indices,
               bool with_global_state, Json notes)
    : node_(node),
      repository_(std::move(repository)),
      indices_(std::move(indices)),
      record_{.name = name, .uuid = random_uuid(), .start_millis = now_millis(), .notes = std::move(notes)} {
  if (const auto problem = backup_name_problem(name); !problem.empty())
    throw invalid_backup_name(repository_, name, problem);
  repository_lock_ = repository_.lock_for_writing(FileLock::Mode::shared);
  name_lock_ = FileLock::try_take(repository_.folder().lock_path(name), FileLock::Mode::exclusive);
  if (!name_lock_ || repository_.folder().contains(name)) {
    throw invalid_backup_name(repository_, name, "snapshot with the same name already exists");
  }
  if (with_global_state) record_.global_state = capture_global_state(*node.state());
  for (const IndexEntry& index : indices_) {
    record_.indices.push_back({index.metadata->name, {}, std::vector<BackupShard>(index.metadata->shard_count)});
  }
  record();
}

const BackupRecord& Backup::run() {
  std::vector<BackupIndex>& stored = record_.indices;
  auto recorded_at = std::chrono::steady_clock::now();
  std::optional<Error> failure;
  try {
    const this_job::Cancellable cancellable;
    for (std::size_t i = 0; i < indices_.size(); ++i) {
      for (std::uint32_t shard = 0; shard < stored[i].shards.size(); ++shard) {
        stored[i].shards[shard] = store(indices_[i], shard);
        // The record is how any node learns of the progress.
        if (std::chrono::steady_clock::now() - recorded_at < progress_interval) continue;
        record();
        recorded_at = std::chrono::steady_clock::now();
      }
      // Taken last, so that the mapping has the fields of every stored document.
      stored[i].metadata = current_entry(node_, indices_[i]).metadata->to_stored();
    }
  } catch (const Error& error) {
    failure = error;
    record_.failure = error.reason;
  }
  record_.state = failure ? BackupRecord::State::failed : BackupRecord::State::success;
  record_.end_millis = now_millis();
  record();
  repository_lock_ = nullptr;
  if (failure) throw std::move(*failure);
  return record_;
}

BackupShard Backup::store(const IndexEntry& index, std::uint32_t shard) const {
  const StoreShard request{repository_.name(), record_.name, index.metadata->name, index.metadata->uuid, shard};
  if (node_.peers() == nullptr) return store_local_shard(node_, request).shard;
  const auto deadline = std::chrono::steady_clock::now() + primary_patience;
  for (;; this_job::sleep_for(std::chrono::milliseconds(100))) {
    try {
      StoredShard stored = store_on_primary(node_, current_entry(node_, index).placement->at(shard), request);
      if (node_.state()->version < stored.state_version) node_.catch_up(stored.state_version);
      return std::move(stored.shard);
    } catch (const Error& error) {
      // The shard has moved, or another copy is about to take over.
      if (error.status != 503 || std::chrono::steady_clock::now() > deadline) throw;
    }
  }
}

void Backup::record() {
  this_job::run_blocking(Runtime::Pool::disk, [&] { repository_.folder().write(record_); });
}

}  // namespace troupe
