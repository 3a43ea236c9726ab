#include "tests/simulation/hosted_copy.hpp"

#include <utility>

#include "index/shard/copy_role.hpp"

namespace troupe::simulation {

HostedCopy::HostedCopy(Node& node, ShardId shard, const ShardPlacement& placement)
    : node(node), shard(std::move(shard)), copy({disk, *this, *this, *this}, node.machine().id, placement) {}

void HostedCopy::place(const ShardPlacement& placement) {
  copy.place(placement);
  advance();
}

void HostedCopy::stop(bool commit) {
  stopped_ = true;
  copy.stop(copy_not_ready("closed"));
  disk.close(commit);
}

void HostedCopy::later(Time delay, Step step) {
  node.later(delay, [weak = weak_from_this(), step = std::move(step)] {
    const auto self = weak.lock();
    if (!self || self->stopped_) return;
    step();
    self->advance();
  });
}

void HostedCopy::write(const Write& write) {
  disk.apply({&write, 1});
  Primary& primary = *copy.primary_in(write.term);
  if (primary.sends_writes()) primary.send(disk.excerpt(disk.files().writes.size() - 1, 1));
}

void HostedCopy::follow(const std::string& to, FollowOrder order, Reply<FollowAnswer> reply) {
  const auto serve = [shard = shard, order = std::move(order)](Node& callee, Reply<FollowAnswer> answer) {
    const auto other = callee.copy_of(shard);
    if (!other) return answer(no_shard_available("no copy"));
    other->copy.replica().follow(order, std::move(answer));
    other->advance();
  };
  node.call<FollowAnswer>(to, serve, here(std::move(reply)));
}

void HostedCopy::append(const std::string& to, AppendOrder order, Excerpt writes, Reply<Done> reply) {
  const auto serve = [shard = shard, order, writes = std::move(writes)](Node& callee, Reply<Done> answer) {
    const auto other = callee.copy_of(shard);
    if (!other) return answer(no_shard_available("no copy"));
    const auto apply = [&](Reply<Done> applied) {
      other->disk.apply(ModelDisk::writes_of(writes));
      other->later({}, [applied = std::move(applied)] { applied(Done()); });
    };
    other->copy.replica().append(order, apply, std::move(answer));
    other->advance();
  };
  node.call<Done>(to, serve, here(std::move(reply)));
}

void HostedCopy::announce(Reply<Done> reply) {
  const std::vector<std::string> members = node.state()->member_ids();
  const auto left = std::make_shared<std::size_t>(members.size());
  if (members.empty()) return later({}, [reply = std::move(reply)] { reply(Done()); });
  const auto count = here<Done>([left, reply = std::move(reply)](const Result<Done>&) {
    if (--*left == 0) reply(Done());
  });
  for (const std::string& member : members)
    node.call<Done>(
        member, [](Node&, const Reply<Done>& answer) { answer(Done()); }, count);
}

void HostedCopy::change(std::vector<ShardChange> changes, Reply<Done> reply) {
  node.change_shard(shard, std::move(changes), here(std::move(reply)));
}

}  // namespace troupe::simulation
