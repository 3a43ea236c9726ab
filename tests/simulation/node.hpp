#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "actors/cluster/state/shard_change.hpp"
#include "index/shard/shard_clock.hpp"
#include "tests/simulation/world.hpp"

namespace troupe::simulation {

class HostedCopy;

/// One process of a machine. It does what `Cluster`, `ShardHost` and `Peers` do: it keeps a lease, follows and changes
/// the store, runs the copies that are placed on it, and calls other nodes.
class Node {
 public:
  using Change = std::function<void(ClusterState&)>;

  Node(World& world, Machine& machine, std::string incarnation);

  World& world() { return world_; }
  Machine& machine() { return machine_; }
  const std::shared_ptr<Process>& process() const { return process_; }
  /// Null until it has joined.
  const ClusterStatePtr& state() const { return state_; }

  /// The version that its commit which is under way compares, if there is one.
  std::optional<std::uint64_t> compared_version() const { return compared_version_; }
  /// Null unless it runs one.
  std::shared_ptr<HostedCopy> copy_of(const ShardId& shard) const;

  void later(Time delay, Step step) { world_.time.in(process_, delay, std::move(step)); }
  void hear_of_news();
  void update(Change change, Reply<Done> reply, bool by_primary = false);
  void change_shard(const ShardId& shard, std::vector<ShardChange> changes, Reply<Done> reply);

  /// Runs `serve` in the member's process once that has this node's state. `reply` is called here.
  template <class T>
  void call(const std::string& member, std::function<void(Node&, Reply<T>)> serve, Reply<T> reply) {
    const auto result = std::make_shared<Result<T>>();
    const auto serve_and_keep = [serve = std::move(serve), result](Node& callee, const Step& answer) {
      serve(callee, [result, answer](Result<T> given) {
        *result = std::move(given);
        answer();
      });
    };
    send(member, serve_and_keep, [result, reply = std::move(reply)](const Result<Done>& arrived) {
      reply(arrived.ok() ? std::move(*result) : *arrived.error);
    });
  }

 private:
  struct Update {
    Change change;
    Reply<Done> reply;
    bool by_primary;
  };

  struct Call {
    const Machine* machine;
    std::shared_ptr<const Process> process;
    Time deadline;
    /// Empty once it has been answered.
    Reply<Done> reply;
  };

  struct ShardRequest {
    ShardId shard;
    std::vector<ShardChange> changes;
    Reply<Done> reply;
    std::optional<Error> refusal;
  };

  void tick();
  bool may_follow(const ClusterState& store);
  void read_store(Reply<Done> reply);
  void take(const ClusterStatePtr& next);
  void place(const IndexEntry& index, const IndexEntry* before);
  void plan_if_leading();

  void attempt_update();
  /// In the store. Returns the state that it has led to; null if another commit came first.
  static ClusterStatePtr commit(World& world, const ClusterState& base, const Update& update, std::uint64_t writer,
                                bool forced);
  void end_update(Result<Done> result);
  void commit_shard_changes();

  void send(const std::string& member, std::function<void(Node&, const Step& answer)> serve, Reply<Done> reply);
  bool is_heard_by(const Machine& other) const;
  void fail_silent_calls();

  World& world_;
  Machine& machine_;
  Member self_;
  std::shared_ptr<Process> process_ = std::make_shared<Process>();

  ClusterStatePtr state_;
  /// The last state for which it has planned as the leader, and when time alone calls for another plan.
  ClusterStatePtr planned_;
  std::int64_t plan_due_millis_ = 0;

  bool hearing_ = false;
  bool planning_ = false;
  std::map<ShardId, std::shared_ptr<HostedCopy>> copies_;

  std::deque<Update> updates_;
  std::optional<std::uint64_t> compared_version_;
  std::uint64_t writer_;
  /// As after a commit that has failed, the first update of a process commits even if it changes nothing.
  bool in_doubt_ = true;
  std::vector<ShardRequest> shard_requests_;
  bool committing_shards_ = false;
  std::list<std::shared_ptr<Call>> calls_;
};

void edit_shard(ClusterState& state, const ShardId& shard, const std::function<void(ShardPlacement&)>& edit);

}  // namespace troupe::simulation
