#include "actors/shards/replica.hpp"

#include <optional>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/shards/ask_copies.hpp"
#include "actors/shards/primary.hpp"
#include "base/fiber.hpp"

namespace troupe {
namespace {

/// The schema that the primary has last named, under that mandate.
IndexMetadataPtr schema_for(const AppendCall& call, ShardStatus& status) {
  const IndexMetadataPtr sent = call.schema.empty() ? nullptr : read_schema_record(call.schema);
  const Lock lock(status.schema_mutex);
  if (sent) std::tie(status.schema, status.schema_allocation) = std::tie(sent, call.mandate.allocation);
  if (status.schema_allocation != call.mandate.allocation) throw stale_primary("another primary has written meanwhile");
  return status.schema;
}

std::optional<WriteHistory> history_after(const ShardActor& actor, const FollowPrimary& order) {
  const Result<WriteHistory> own = *ask_copies<WriteHistory>({&actor, 1}, order).front();
  if (!own.ok() && own.error->status == 503) own.throw_if_failed();
  return own.ok() ? std::optional(own.value) : std::nullopt;
}

}  // namespace

ReplicaServer::ReplicaServer(const ShardHost& host, FileSystem& files, Peers& peers)
    : host_(host), files_(files), peers_(peers) {
  peers.serve(procedures::append, std::bind_front(&ReplicaServer::append, this));
  peers.serve(procedures::show, std::bind_front(&ReplicaServer::show, this));
  peers.serve(procedures::follow, std::bind_front(&ReplicaServer::follow, this));
  peers.serve(procedures::read_file, std::bind_front(&ReplicaServer::read_file, this));
}

Done ReplicaServer::append(const AppendCall& call) const {
  const auto copy = host_.copy_of(call.shard);
  const ShardActor& actor = copy->actor;
  const IndexMetadataPtr schema = schema_for(call, *copy->status);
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

Done ReplicaServer::show(const ShowCall& call) const {
  ask<Acknowledged>(host_.copy_of(call.shard)->actor, AwaitWrites{call.seq_no, call.visibility});
  return {};
}

void ReplicaServer::fetch_files(const FollowCall& call, const std::string& folder) const {
  const auto on_disk = [](const std::function<void()>& work) { this_job::run_blocking(Runtime::Pool::disk, work); };
  on_disk([&] {
    files_.remove(folder);
    files_.create_directories(folder);
  });
  for (const auto& [name, size] : call.files) {
    if (name.find('/') != std::string::npos) throw illegal_state("[{}] is no file of a shard", name);
    std::unique_ptr<WritableFile> file;
    on_disk([&, &name = name] { file = files_.create(fmt::format("{}/{}", folder, name)); });
    for (FileCall next{call.shard, call.mandate.allocation, name, 0}; next.offset < size;) {
      const std::string piece = peers_.call(procedures::read_file, call.primary, next);
      if (piece.empty()) throw illegal_state("[{}] has ended early", name);
      on_disk([&] { file->append(piece); });
      next.offset += piece.size();
    }
    on_disk([&] { file->sync(); });
  }
  on_disk([&] { files_.sync(folder); });
}

std::optional<WriteHistory> ReplicaServer::follow(const FollowCall& call) {
  const auto copy = host_.copy_of(call.shard);
  if (call.files.empty()) return history_after(copy->actor, {call.mandate, call.history, {}});
  const Lock one_at_a_time(fetching_);
  const std::string incoming = host_.folder_of(call.shard).incoming_path();
  {
    const this_job::Cancellable with_its_caller;
    fetch_files(call, incoming);
  }
  return history_after(copy->actor, {call.mandate, call.history, incoming});
}

std::string ReplicaServer::read_file(const FileCall& call) const {
  const auto copy = host_.copy_of(call.shard);
  if (!copy->primary) throw stale_primary("node [{}] is no longer the primary", peers_.self().name);
  return copy->primary->read_offered_file(call);
}

}  // namespace troupe
