#include "cli/check.hpp"

#include <functional>
#include <map>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "index/shard/commit.hpp"
#include "index/shard/log_file.hpp"

namespace troupe {
namespace {

/// The number of logged writes that the commit lacks. Throws if there is a gap in them.
std::int64_t check_shard_log(const ShardFolder& folder, const Commit& commit) {
  std::int64_t last = commit.segments->max_seq_no;
  const std::vector<std::uint64_t> generations = folder.log_generations();
  for (const std::uint64_t generation : generations) {
    if (generation < commit.log_generation) continue;
    read_log_file(folder, generation, generation == generations.back(), [&](const LoggedWrite& write, const Mapping&) {
      if (write.stamp.seq_no > last + 1) {
        throw corrupt_index("the writes {} to {} are missing before [{}]", last + 1, write.stamp.seq_no - 1,
                            folder.log_path(generation));
      }
      last = std::max(last, write.stamp.seq_no);
    });
  }
  return last - commit.segments->max_seq_no;
}

std::string check_shard_folder(const ShardFolder& folder) {
  const Commit commit = read_commit(folder, std::chrono::steady_clock::now());
  std::uint64_t documents = 0;
  for (const ShardSegment& segment : commit.segments->segments) {
    segment.view.segment->verify();
    if (segment.kind == SegmentKind::documents) documents += segment.view.live_count;
  }
  return fmt::format("{} documents in {} segments, {} later writes in the log", documents,
                     commit.segments->segments.size(), check_shard_log(folder, commit));
}

class FolderCheck {
 public:
  explicit FolderCheck(std::string path) : path_(std::move(path)) {}

  bool run() {
    // A member of a cluster keeps its metadata in etcd, and only some of an index's shards.
    if (disk().exists(path_ + "/metadata")) report("metadata", [&] { return read_metadata(); });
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
  std::string read_metadata() {
    const ClusterState state = restore_state(open_metadata_file(disk(), path_ + "/metadata")->load(0));
    deleted_ = state.tombstones;
    for (const auto& [name, index] : state.indices) {
      for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
        shards_[fmt::format("{}/{}", index.metadata->uuid, shard)] = fmt::format("{}[{}]", name, shard);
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
