#include "actors/shards/copy_links.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "actors/net/peers.hpp"
#include "actors/shards/file_transfer.hpp"
#include "actors/shards/procedures.hpp"
#include "base/bytes.hpp"

namespace troupe {

template <class T>
void CopyLinks::run(std::function<T()> body, Reply<T> reply) {
  const auto result = std::make_shared<Result<T>>();
  const auto work = [result, body = std::move(body), &cluster = replication_.cluster, version = version_] {
    cluster.changes().wait_until([&] { return cluster.state()->version >= version; });
    result->value = body();
  };
  const auto answer = [this, result, number = ++started_, reply = std::move(reply)] {
    jobs_.erase(number);
    reply(std::move(*result));
  };
  jobs_[started_] = replication_.start(work, [result, post = post_, answer](const std::optional<Error>& error) {
    result->error = error;
    post(answer);
  });
}

template <class T>
Reply<T> CopyLinks::logging(std::string node, Reply<T> reply) {
  return [this, node = std::move(node), reply = std::move(reply)](Result<T> result) {
    if (result.ok()) {
      troubles_.erase(node);
    } else if (!result.error->is(task_cancelled) &&
               std::exchange(troubles_[node], result.error->reason) != result.error->reason) {
      spdlog::warn("the copy of [{}][{}] on node [{}] does not follow: {}", shard_.index, shard_.shard, node,
                   Json(result.error->reason).dump());
    }
    reply(std::move(result));
  };
}

void CopyLinks::follow(const std::string& node, FollowOrder order, Reply<FollowAnswer> reply) {
  schemas_.erase(node);
  if (order.files)
    spdlog::info("copying {} files of [{}][{}] to node [{}]", order.files->sizes.size(), shard_.index, shard_.shard,
                 node);
  run<FollowAnswer>(
      [&peers = replication_.peers, node, call = FollowCall{shard_, std::move(order)}] {
        return peers.call(procedures::follow, node, call);
      },
      logging(node, std::move(reply)));
}

void CopyLinks::append(const std::string& node, AppendOrder order, Excerpt writes, Reply<Done> reply) {
  const bool new_schema = writes.schema && std::exchange(schemas_[node], writes.schema) != writes.schema;
  const auto send = [&peers = replication_.peers, node, shard = shard_, order, new_schema, writes = std::move(writes)] {
    AppendCall call{shard, order, writes.schema ? hash_bytes(*writes.schema) : 0, new_schema ? *writes.schema : "", {}};
    for (const auto& record : writes.records) call.records.push_back(*record);
    const std::chrono::nanoseconds longer =
        order.visibility == Visibility::wait_for ? deadlines::lengthy : std::chrono::hours(0);
    return peers.call(procedures::append, node, call, longer);
  };
  run<Done>(send, logging(node, std::move(reply)));
}

void CopyLinks::announce(Reply<Done> reply) {
  const auto spread = [&cluster = replication_.cluster] {
    cluster.spread_state();
    return Done();
  };
  run<Done>(spread, std::move(reply));
}

void CopyLinks::change(std::vector<ShardChange> changes, Reply<Done> reply) {
  replication_.change(shard_, std::move(changes), [post = post_, reply = std::move(reply)](std::optional<Error> error) {
    post([reply, error = std::move(error)] { reply(error ? Result<Done>(*error) : Done()); });
  });
}

void CopyLinks::fetch(FileOffer files, ShardFolder folder, DiskSpace& space, std::shared_ptr<ShardStatus> status,
                      Reply<Done> reply) {
  const auto transfer = [&replication = replication_, shard = shard_, files = std::move(files),
                         folder = std::move(folder), &space, status = std::move(status)] {
    replication.in_turn([&] { fetch_offered_files(replication.peers, shard, files, folder, space, *status); });
    return Done();
  };
  run<Done>(transfer, std::move(reply));
}

void CopyLinks::cancel() {
  for (const auto& [number, job] : jobs_) job.cancel("the copy has stopped");
}

}  // namespace troupe
