// What a node does for the primaries of its copies.

#include <optional>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/shards/primary.hpp"
#include "base/fiber.hpp"
#include "base/msgpack.hpp"

namespace troupe {
namespace {

/// The schema that the primary has last named, under that mandate.
IndexMetadataPtr schema_for(const AppendCall& call, ShardStatus& status) {
  const IndexMetadataPtr sent = call.schema.empty() ? nullptr : read_schema_record(call.schema);
  const std::lock_guard lock(status.schema_mutex);
  if (sent) status.schema = {call.mandate.allocation, sent};
  if (status.schema.first != call.mandate.allocation) throw stale_primary("another primary has written meanwhile");
  return status.schema.second;
}

std::string append_on_replica(const Node& node, const AppendCall& call) {
  const IndexEntry entry = call.shard.local_entry(node);
  const ShardActor& actor = entry.shards->actors[call.shard.number];
  const IndexMetadataPtr schema = schema_for(call, *entry.shards->statuses[call.shard.number]);
  std::int64_t last_seq_no = call.after_seq_no;
  Document scratch;
  Pacer pacer;
  for (const std::string& record : call.records) {
    auto batch = std::make_shared<WriteBatch>(schema);
    std::vector<Stamp> stamps;
    for_each_logged_write(record, [&](const LoggedWrite& write) {
      if (write.stamp.seq_no <= last_seq_no) return;
      add_logged_write(write, *schema->mapping, scratch, *batch);
      last_seq_no = stamps.emplace_back(write.stamp).seq_no;
      pacer.tick(16 + write.source.size() / 8);
    });
    if (stamps.empty()) continue;
    batch->locate(*ask<Whereabouts>(actor, FindDocument{{}, true}).segments);
    ask<WriteOutcomes>(actor, ReplicateWrites{call.mandate, std::move(batch), std::move(stamps)});
  }
  ask<Acknowledged>(actor, AwaitWrites{last_seq_no, Visibility::later});
  return {};
}

void fetch_files(Node& node, const FollowCall& call, const std::string& folder) {
  FileSystem& files = node.files();
  const auto on_disk = [](const std::function<void()>& work) { this_job::run_blocking(Runtime::Pool::disk, work); };
  on_disk([&] {
    files.remove(folder);
    files.create_directories(folder);
  });
  for (const auto& [name, size] : call.files) {
    if (name.find('/') != std::string::npos) throw illegal_state("[{}] is no file of a shard", name);
    std::unique_ptr<WritableFile> file;
    on_disk([&, &name = name] { file = files.create(fmt::format("{}/{}", folder, name)); });
    for (FileCall next{call.shard, call.mandate.allocation, name, 0}; next.offset < size;) {
      const std::string piece = node.peers()->call({call.primary, FileCall::procedure, pack(next)});
      if (piece.empty()) throw illegal_state("[{}] has ended early", name);
      on_disk([&] { file->append(piece); });
      next.offset += piece.size();
    }
    on_disk([&] { file->sync(); });
  }
  on_disk([&] { files.sync(folder); });
}

std::string follow_on_replica(Replication& replication, const FollowCall& call) {
  Node& node = replication.node;
  const IndexEntry entry = call.shard.local_entry(node);
  FollowPrimary order{call.mandate, call.history, {}};
  std::unique_lock one_at_a_time(replication.fetching, std::defer_lock);
  if (!call.files.empty()) {
    one_at_a_time.lock();
    const this_job::Cancellable with_its_caller;
    order.replacement = ShardFolder(node.files(), node.folder_of(*entry.metadata), call.shard.number).incoming_path();
    fetch_files(node, call, order.replacement);
  }
  Result<WriteHistory> own =
      ask_all<WriteHistory>(std::vector{std::pair(entry.shards->actors[call.shard.number], std::move(order))}).front();
  if (!own.ok() && own.error->status == 503) own.throw_if_failed();
  return pack(own.ok() ? std::optional(own.value) : std::nullopt);
}

}  // namespace

IndexEntry ShardName::local_entry(const Node& node) const {
  const ClusterStatePtr state = node.state();
  const auto found = state->indices.find(index);
  if (found == state->indices.end() || found->second.metadata->uuid != uuid || !found->second.shards ||
      number >= found->second.shards->actors.size() || !found->second.shards->actors[number]) {
    throw Error(503, "no_shard_available_action_exception",
                fmt::format("node [{}] has no copy of [{}][{}]", node.name(), index, number));
  }
  return found->second;
}

void serve_replicas(Replication& replication) {
  Node& node = replication.node;
  Peers& peers = *node.peers();
  peers.serve(AppendCall::procedure,
              [&node](std::string_view request) { return append_on_replica(node, unpack<AppendCall>(request)); });
  peers.serve(FollowCall::procedure, [&replication](std::string_view request) {
    return follow_on_replica(replication, unpack<FollowCall>(request));
  });
  peers.serve(ShowCall::procedure, [&node](std::string_view request) {
    const auto call = unpack<ShowCall>(request);
    ask<Acknowledged>(call.shard.local_entry(node).shards->actors[call.shard.number],
                      AwaitWrites{call.seq_no, call.visibility});
    return std::string();
  });
  peers.serve(FileCall::procedure, [&node](std::string_view request) {
    const auto call = unpack<FileCall>(request);
    const auto primary = call.shard.local_entry(node).shards->primaries[call.shard.number];
    if (!primary) throw stale_primary("node [{}] is no longer the primary", node.name());
    return primary->read_offered_file(call);
  });
}

}  // namespace troupe
