#include "actors/cluster/stores/data_folder.hpp"

#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "index/metadata/names.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

std::unique_ptr<FileLock> lock_data_folder(const std::string& path, FileLock::Mode mode) {
  const std::string lock_path = path + "/lock";
  // One who only reads leaves no file behind.
  if (mode == FileLock::Mode::shared && !disk().exists(lock_path)) return nullptr;
  // Whoever can open the file can keep a node from starting.
  auto lock = FileLock::try_take(lock_path, mode, 0600);
  if (!lock) throw io_error("the data folder [{}] is in use by another Troupe", path);
  return lock;
}

DataFolder::DataFolder(FileSystem& files, std::string path, Use use) : files_(files), path_(std::move(path)) {
  const std::string id_path = path_ + "/node_id";
  if (use == Use::run) {
    files_.create_directories(path_ + "/indices");
    files_.create_directories(opened_folder());
    // A process that was killed may have left changes unsynced, and this one is about to act on what it reads. The
    // calls above have synced the data folder itself.
    files_.sync(opened_folder());
    if (!files_.exists(id_path)) files_.replace(id_path, random_uuid());
  }
  if (!files_.exists(id_path)) throw io_error("[{}] is not a data folder of Troupe", path_);
  node_id_ = files_.read(id_path);
  if (node_id_.size() != random_uuid().size()) throw corrupt_index("[{}] is damaged", id_path);
}

std::string DataFolder::cluster_uuid() const {
  return files_.exists(path_ + "/cluster_uuid") ? files_.read(path_ + "/cluster_uuid") : "";
}

// `cluster_uuid` alone says which of the two files of metadata counts.
void DataFolder::enter_cluster(const std::string& uuid) const {
  files_.remove(seen_metadata_path());
  files_.sync(path_);
  files_.replace(path_ + "/cluster_uuid", uuid);
}

void DataFolder::leave_cluster(std::uint64_t version, const Entries& metadata) const {
  files_.replace(metadata_path(), MetadataLog::encode(version, metadata));
  for (const std::string& file : {path_ + "/cluster_uuid", seen_metadata_path(), probe_path()}) {
    files_.remove(file);
    files_.sync(path_);
  }
}

MetadataLog DataFolder::read_metadata() const {
  if (!cluster_uuid().empty()) {
    throw illegal_state("[{}] is a node of a cluster; start it with --etcd, or see `troupe cluster detach`", path_);
  }
  if (!files_.exists(metadata_path()) && !index_uuids().empty()) {
    throw corrupt_index("[{}] is missing, and the indices in [{}/indices] cannot be read without it", metadata_path(),
                        path_);
  }
  return {files_, metadata_path()};
}

MetadataLog DataFolder::read_seen_metadata() const {
  try {
    return {files_, seen_metadata_path()};
  } catch (const Error& error) {
    if (!error.is(corrupt_index)) throw;
    throw corrupt_index("{}; if etcd has lost nothing, remove the file, and the node takes it from there",
                        error.reason);
  }
}

bool DataFolder::remove_index(const std::string& uuid) const {
  try {
    files_.remove(index_path(uuid));
    files_.sync(path_ + "/indices");
    for (const std::string& name : files_.list(opened_folder())) {
      if (name.starts_with(uuid + '.')) files_.remove(opened_folder() + '/' + name);
    }
    files_.sync(opened_folder());
    return true;
  } catch (const Error& error) {
    spdlog::warn("the files of a deleted index stay until the next start: {}", error.reason);
    return false;
  }
}

std::string DataFolder::opened_path(const std::string& uuid, std::uint32_t shard) const {
  return fmt::format("{}/{}.{}", opened_folder(), uuid, shard);
}

void DataFolder::note_opened(const std::string& uuid, std::uint32_t shard) const {
  if (files_.exists(opened_path(uuid, shard))) return;
  files_.create(opened_path(uuid, shard));
  files_.sync(opened_folder());
}

std::optional<Error> DataFolder::loss_of(const std::string& uuid, std::uint32_t shard) const {
  const ShardFolder folder(files_, index_path(uuid), shard);
  if (files_.exists(folder.manifest_path()) || !files_.exists(opened_path(uuid, shard))) return std::nullopt;
  if (files_.exists(folder.path())) return corrupt_index("[{}] is missing", folder.manifest_path());
  return corrupt_index("the shard's folder [{}] is missing; put it back, or remove [{}] to start the shard empty",
                       folder.path(), opened_path(uuid, shard));
}

}  // namespace troupe
