#include "cli/check.hpp"

#include <functional>
#include <map>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "cli/folders/verified_shard.hpp"

namespace troupe {
namespace {

std::string check_shard_folder(const ShardFolder& folder) {
  const VerifiedShard shard = verify_shard(folder);
  return fmt::format("{} documents in {} segments, {} later writes in the log", shard.documents, shard.segments,
                     shard.logged_writes);
}

class FolderCheck {
 public:
  explicit FolderCheck(std::string path) : path_(std::move(path)) {}

  bool run() {
    // A member of a cluster has only some of an index's shards.
    const bool single = !disk().exists(path_ + "/cluster_uuid");
    const std::string metadata = single ? "metadata" : "cluster_metadata";
    if (disk().exists(path_ + '/' + metadata)) report(metadata, [&] { return read_metadata(metadata, single); });
    for (const std::string& uuid : disk().list(path_ + "/indices")) {
      for (const std::string& shard : disk().list(fmt::format("{}/indices/{}", path_, uuid))) {
        if (!deleted_.contains(uuid))
          shards_.try_emplace(fmt::format("{}/{}", uuid, shard), fmt::format("{}/{}", uuid, shard));
      }
    }
    for (const auto& [folder, name] : shards_) {
      const ShardFolder shard(disk(), fmt::format("{}/indices/{}", path_, folder));
      report(name, [&] { return check_shard_folder(shard); });
    }
    fmt::print("{}\n", damaged_ == 0 ? "The folder is intact." : fmt::format("Damaged parts: {}.", damaged_));
    return damaged_ == 0;
  }

 private:
  std::string read_metadata(const std::string& file, bool has_all_shards) {
    const MetadataLog log(disk(), path_ + '/' + file);
    const ClusterState state = restore_state(log.version(), log.entries());
    deleted_ = state.tombstones;
    for (const auto& [name, index] : state.indices) {
      for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
        const std::string folder = fmt::format("{}/{}", index.metadata->uuid, shard);
        if (has_all_shards || disk().exists(path_ + "/indices/" + folder))
          shards_[folder] = fmt::format("{}[{}]", name, shard);
      }
    }
    return fmt::format("{} indices", state.indices.size());
  }

  void report(const std::string& part, const std::function<std::string()>& check) {
    try {
      fmt::print("ok       {}: {}\n", part, check());
    } catch (const Error& error) {
      fmt::print("DAMAGED  {}: {}\n", part, error.reason);
      ++damaged_;
    }
  }

  std::string path_;
  /// What to call each shard, by its folder below `indices`.
  std::map<std::string, std::string> shards_;
  std::map<std::string, std::string> deleted_;
  std::size_t damaged_ = 0;
};

}  // namespace

bool check_data_folder(const std::string& path) {
  if (!disk().exists(path + "/node_id")) throw io_error("[{}] is not a data folder of Troupe", path);
  const auto lock = lock_data_folder(path, FileLock::Mode::shared);
  return FolderCheck(path).run();
}

}  // namespace troupe
