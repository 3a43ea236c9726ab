// A summary file is a file of metadata with one entry more, `folder`: the node's id, and where each of its copies
// stands.

#include "cli/folders/folder_summary.hpp"

#include <filesystem>

#include "actors/cluster/stores/stored_state.hpp"
#include "base/json_fields.hpp"
#include "base/number_text.hpp"
#include "cli/client/terminal_text.hpp"
#include "cli/folders/verified_shard.hpp"

namespace troupe {
namespace {

FolderSummary summarize_stopped_node(const std::string& path) {
  const DataFolder folder(disk(), path, DataFolder::Use::inspect);
  const auto lock = lock_data_folder(path, FileLock::Mode::shared);
  return summarize_folder(folder);
}

FolderSummary read_summary_file(const std::string& path) {
  const MetadataLog file(disk(), path);
  Entries entries = file.entries();
  const auto entry = entries.extract("folder");
  if (entry.empty()) throw illegal_argument("[{}] is neither a data folder nor the summary of one", path);
  const Json json = Json::parse(entry.mapped());
  JsonFields fields(json, "folder");
  FolderSummary summary{fields.require("node").string(), restore_state(file.version(), entries)};
  for (const Json& copy : fields.require("copies").items()) {
    const Json::Array& parts = copy.items();
    summary.copies[{parts.at(0).string(), parts.at(1).as_int()}] = {parts.at(2).as_long(), parts.at(3).as_long()};
  }
  return summary;
}

}  // namespace

FolderSummary summarize_folder(const DataFolder& folder) {
  if (folder.cluster_uuid().empty())
    throw illegal_argument("[{}] is not the folder of a node of a cluster", folder.path());
  const MetadataLog seen = folder.read_seen_metadata();
  if (seen.version() == 0) {
    throw illegal_argument("[{}] has no copy of the cluster's metadata; a node makes one when it starts with its etcd",
                           folder.path());
  }
  FolderSummary summary{folder.node_id(), restore_state(seen.version(), seen.entries())};
  // After a full disk, the folder may have copies of indices that only other folders know.
  for (const std::string& uuid : folder.index_uuids()) {
    if (summary.state.tombstones.contains(uuid)) continue;
    for (const std::string& name : folder.files().list(folder.index_path(uuid))) {
      const auto shard = parse_number<std::uint32_t>(name);
      if (!shard) continue;
      const ShardFolder files(folder.files(), folder.index_path(uuid), *shard);
      try {
        // The copy may be found in sync for writes that its process never synced.
        for (const std::uint64_t generation : files.log_generations())
          folder.files().sync_file(files.log_path(generation));
        folder.files().sync(files.path());
        summary.copies[{uuid, *shard}] = verify_shard(files).last_write;
      } catch (const Error& error) {
        fmt::print("The copy in {} is damaged, and does not count: {}\n", files.path(), printable(error.reason));
      }
    }
  }
  return summary;
}

FolderSummary read_summary(const std::string& path) {
  return std::filesystem::is_directory(path) ? summarize_stopped_node(path) : read_summary_file(path);
}

void write_summary_file(const std::string& folder, const std::string& file) {
  const FolderSummary summary = summarize_stopped_node(folder);
  Json copies = Json::array();
  for (const auto& [shard, position] : summary.copies)
    copies.push_back(Json::array({shard.first, shard.second, position.term, position.seq_no}));
  Entries entries{{"folder", Json::object({{"node", summary.node}, {"copies", std::move(copies)}}).dump()}};
  apply_changes(entries, state_changes({}, summary.state));
  disk().replace(file, MetadataLog::encode(summary.state.version, entries));
  fmt::print("Wrote {}: node {}, version {}, whole copies: {}. It holds until the node starts again.\n", file,
             summary.node, summary.state.version, summary.copies.size());
}

}  // namespace troupe
