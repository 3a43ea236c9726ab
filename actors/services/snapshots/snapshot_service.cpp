#include "actors/services/snapshots/snapshot_service.hpp"

#include "actors/cluster/state/index_resolver.hpp"
#include "actors/net/peers.hpp"
#include "actors/services/snapshots/backup.hpp"
#include "actors/services/snapshots/restore.hpp"
#include "actors/services/snapshots/shard_storing.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

ClusterState::Definitions named_repositories(const ClusterState& state, std::string_view expression) {
  const ClusterState::Definitions& all = state.definitions(repositories_kind);
  ClusterState::Definitions found;
  for (const std::string& pattern : split_list(expression)) {
    if (pattern != "_all" && !is_glob(pattern) && !all.contains(pattern)) throw repository_missing(pattern);
    for (const auto& [name, definition] : all) {
      if (pattern == "_all" || glob_match(pattern, name)) found.emplace(name, definition);
    }
  }
  return found;
}

}  // namespace

SnapshotService::SnapshotService(const DataFolder& data, Cluster& cluster, Peers& peers, const ShardHost& host,
                                 const ShardOrders& shards)
    : data_(data), cluster_(cluster), peers_(peers), shards_(shards) {
  data.files().remove(restore_staging_folder(cluster.self()));
  peers.serve(procedures::verify_repository, [this](const VerifyRepository& call) {
    NamedRepository(cluster_, data_.files(), call.name, call.definition).verify_here(call.probe);
    return Done();
  });
  peers.serve(procedures::store_shard,
              [this, &host](const StoreShard& call) { return store_own_copy(cluster_, host, data_.files(), call); });
}

NamedRepository SnapshotService::named(const std::string& repository) const {
  return {cluster_, data_.files(), repository};
}

ClusterState::Definitions SnapshotService::repositories(std::string_view expression) const {
  return named_repositories(*cluster_.state(), expression);
}

void SnapshotService::put_repository(const std::string& name, Json definition, bool verify) {
  const NamedRepository repository(cluster_, data_.files(), name, definition);
  if (verify) repository.verify(peers_);
  definition["settings"] = Settings::from_json(definition["settings"]).to_json(false);
  cluster_.update([&](ClusterState& state) { state.custom[repositories_kind][name] = definition; });
}

void SnapshotService::remove_repositories(std::string_view expression) {
  cluster_.update([&](ClusterState& state) {
    for (const auto& [name, definition] : named_repositories(state, expression))
      state.custom[repositories_kind].erase(name);
  });
}

std::map<std::string, std::string> SnapshotService::verify(const std::string& repository) const {
  return named(repository).verify(peers_);
}

std::vector<BackupRecord> SnapshotService::find(const std::string& repository, std::string_view expression,
                                                bool ignore_unavailable) const {
  return named(repository).find(expression, ignore_unavailable);
}

BackupRepository::Freed SnapshotService::remove(const std::string& repository, std::string_view expression) const {
  return named(repository).remove(expression);
}

std::function<BackupRecord()> SnapshotService::begin_backup(const BackupRequest& request) {
  NamedRepository repository = named(request.repository);
  const ClusterStatePtr state = cluster_.state();
  const auto backup = std::make_shared<Backup>(
      cluster_, peers_, std::move(repository), resolve_date_math_name(request.name, now_millis()), state,
      resolve_entries(*state, request.indices,
                      {.ignore_unavailable = request.ignore_unavailable, .expand_hidden = true}),
      request.with_global_state, request.notes);
  return [backup] { return backup->run(); };
}

std::function<std::vector<IndexMetadataPtr>()> SnapshotService::begin_restore(const std::string& repository,
                                                                              const std::string& backup,
                                                                              const Json& options) {
  const auto restore =
      std::make_shared<Restore>(cluster_, peers_.self(), data_, shards_, named(repository), backup, options);
  return [restore] { return restore->run(); };
}

}  // namespace troupe
