#include "actors/shards/replica_server.hpp"

#include <utility>

#include "actors/net/peers.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/shards/file_transfer.hpp"
#include "actors/shards/local_copy.hpp"
#include "base/fiber.hpp"
#include "index/shard/log_record.hpp"

namespace troupe {
namespace {

IndexMetadataPtr schema_for(const AppendCall& call, ShardStatus& status) {
  const IndexMetadataPtr sent = call.schema.empty() ? nullptr : read_schema_record(call.schema);
  const Lock lock(status.mutex);
  if (sent) std::tie(status.schema, status.schema_hash) = std::tie(sent, call.schema_hash);
  if (!status.schema || status.schema_hash != call.schema_hash)
    throw copy_not_ready("this copy has been sent another schema meanwhile");
  return status.schema;
}

/// The records may begin with writes that the order leaves out.
std::vector<ReplicateWrites::Batch> analyse_records(const AppendCall& call, const LocalCopy& copy) {
  const IndexMetadataPtr schema = schema_for(call, *copy.status);
  const auto segments = ask<Whereabouts>(copy.actor, FindDocument{{}, true}).segments;
  std::vector<ReplicateWrites::Batch> batches;
  Document scratch;
  Pacer pacer;
  for (const std::string_view record : call.records) {
    auto batch = std::make_shared<WriteBatch>(schema);
    std::vector<Stamp> stamps;
    for_each_logged_write(record, [&](const LoggedWrite& write) {
      if (write.stamp.seq_no <= call.order.after_seq_no) return;
      add_logged_write(write, *schema->mapping, scratch, *batch);
      stamps.push_back(write.stamp);
      pacer.tick(16 + write.source.size() / 8);
    });
    batch->locate(*segments);
    batches.push_back({std::move(batch), std::move(stamps)});
  }
  return batches;
}

}  // namespace

ReplicaServer::ReplicaServer(const ShardHost& host, Peers& peers) : host_(host) {
  peers.serve(procedures::append, std::bind_front(&ReplicaServer::append, this));
  peers.serve(procedures::follow, [&host](const FollowCall& call) {
    return ask<FollowAnswer>(host.copy_of(call.shard)->actor, call.order);
  });
  peers.serve(procedures::read_file, [&host](const FileCall& call) {
    const auto copy = host.copy_of(call.shard);
    return copy->minding_damage([&] { return read_offered_file(*copy->status, call); });
  });
}

Done ReplicaServer::append(const AppendCall& call) const {
  const auto copy = host_.copy_of(call.shard);
  ReplicateWrites writes{call.order, copy->status->openings, {}};
  if (!call.records.empty()) writes.batches = copy->minding_damage([&] { return analyse_records(call, *copy); });
  return ask<Done>(copy->actor, std::move(writes));
}

}  // namespace troupe
