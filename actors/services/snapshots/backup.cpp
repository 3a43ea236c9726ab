#include "actors/services/snapshots/backup.hpp"

#include <optional>
#include <utility>

#include "actors/cluster/state/data_streams.hpp"
#include "actors/net/peers.hpp"
#include "actors/services/snapshots/global_state.hpp"
#include "actors/services/snapshots/procedures.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

/// How long a backup waits for a shard to have a primary that answers.
constexpr std::chrono::seconds primary_patience{30};
constexpr std::chrono::seconds progress_interval{1};

IndexEntry current_entry(const ClusterView& cluster, const IndexEntry& index) {
  return cluster.state()->require_index(index.metadata->name, index.metadata->uuid);
}

Error invalid_backup_name(const NamedRepository& repository, std::string_view name, std::string_view problem) {
  return {400, "invalid_snapshot_name_exception",
          fmt::format("[{}:{}] Invalid snapshot name [{}], {}", repository.name(), name, name, problem)};
}

}  // namespace

Backup::Backup(Cluster& cluster, const Peers& peers, NamedRepository repository, const std::string& name,
               const ClusterStatePtr& state, std::vector<IndexEntry> indices, bool with_global_state, Json notes)
    : cluster_(cluster),
      peers_(peers),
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
  if (with_global_state) record_.global_state = capture_global_state(*state);
  for (const IndexEntry& index : indices_) {
    if (is_stream_write_index(*state, *index.metadata)) streams_.insert(index.metadata->data_stream);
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
      IndexMetadata index = *current_entry(cluster_, indices_[i]).metadata;
      index.rolled_over_millis = indices_[i].metadata->rolled_over_millis;
      if (!streams_.contains(index.data_stream)) index.data_stream.clear();
      stored[i].metadata = index.to_stored();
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
  // What kept another node from answering may pass without this one hearing of it.
  constexpr std::chrono::milliseconds longest_pause{250};
  const StoreShard request{repository_.name(), record_.name, ShardAddress::of(*index.metadata, shard)};
  const Deadline deadline = this_job::deadline_after(primary_patience);
  for (;;) {
    const std::uint64_t seen = cluster_.changes().count();
    try {
      const std::string primary = current_entry(cluster_, index).placement->at(shard).primary;
      if (primary.empty())
        throw unavailable_shards("[{}][{}] primary shard is not active", index.metadata->name, shard);
      StoredShard stored = peers_.call(procedures::store_shard, primary, request);
      cluster_.catch_up_to(stored.state_version);
      return std::move(stored.shard);
    } catch (const Error& error) {
      // The shard has moved, or another copy is about to take over.
      if (error.status != 503 || this_job::deadline_after({}) > deadline) throw;
    }
    cluster_.changes().wait_past(seen, this_job::deadline_after(longest_pause));
  }
}

void Backup::record() {
  this_job::run_blocking(Runtime::Pool::disk, [&] { repository_.folder().write(record_); });
}

}  // namespace troupe
