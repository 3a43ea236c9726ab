#include "actors/services/allocation/shard_store.hpp"

#include "actors/cluster/stores/data_folder.hpp"
#include "index/shard/commit.hpp"

namespace troupe {

std::optional<ShardStore> inspect_store(const DataFolder& data, const ShardAddress& shard,
                                        const ShardPlacement& placement) {
  const ShardFolder folder(data.files(), data.index_path(shard.uuid), shard.shard);
  const ShardCopy* copy = placement.copy_on(data.node_id());
  ShardStore store{shard, data.node_id()};
  if (copy != nullptr && !copy->failure.empty()) {
    store.damage = corrupt_index("{}", copy->failure);
    return store;
  }
  if (!data.files().exists(folder.manifest_path())) return std::nullopt;
  // The files of a copy that runs come and go under a reader.
  if (copy != nullptr && placement.is_led()) return store;
  try {
    const Commit commit = read_commit(folder, {});
    verify_commit(commit);
    store.committed_seq_no = commit.segments->max_seq_no;
  } catch (const Error& error) {
    store.damage = error;
  }
  return store;
}

}  // namespace troupe
