#include <absl/cleanup/cleanup.h>
#include <gmock/gmock.h>

#include "actors/cluster/leader_jobs.hpp"
#include "actors/net/peers.hpp"
#include "actors/net/transport_settings.hpp"
#include "tests/actors/cluster/shared_store.hpp"
#include "tests/support/random.hpp"
#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using test::SharedContents;
using test::SharedStore;

/// Which jobs run now, on any node.
class JobWitness {
 public:
  /// Ends only by a cancel, and lingers then, as one does that is in the middle of a write.
  void run(const std::string& id, const std::string& shown) {
    change([&] { EXPECT_TRUE(running_.emplace(id, shown).second) << shown << " overlaps " << running_.at(id); });
    const absl::Cleanup end = [&] { change([&] { running_.erase(id); }); };
    for (;;) {
      this_job::heed_cancel();
      const this_job::Cancellable not_now(false);
      this_job::sleep_for(3ms);
    }
  }

  /// From a job.
  void await(const std::map<std::string, std::string>& wanted) {
    const auto holds = [&] {
      const Lock lock(mutex_);
      return running_ == wanted;
    };
    EXPECT_TRUE(changed_.wait_until(holds, this_job::deadline_after(1min)));
  }

 private:
  void change(const std::function<void()>& edit) {
    const Lock lock(mutex_);
    edit();
    changed_.notify();
  }

  Mutex mutex_;
  std::map<std::string, std::string> running_;
  Signal changed_;
};

/// It runs a job for each definition of the kind "test", whose value is the revision.
struct LeadingNode {
  LeadingNode(std::string id, SharedContents& shared, std::function<void(const std::string&, const std::string&)> body)
      : self{std::move(id), "", "", settings}, store(shared) {
    const auto wanted = [](const ClusterState& state) {
      LeaderJobKind::Wanted jobs;
      for (const auto& [name, revision] : state.definitions("test")) jobs[name] = revision.dump();
      return jobs;
    };
    const auto run = [this, wanted, body = std::move(body)](const std::string& name) {
      body(name, self.id + wanted(*cluster.state())[name]);
    };
    jobs.add({.name = "test", .action = "test/run", .pause = 1ms, .wanted = wanted, .run = run});
    cluster.join({&jobs});
  }

  ~LeadingNode() {
    jobs.stop();
    cluster.leave();
    peers.stop();
  }

  void want(const std::string& name, const Json& revision) {
    run_job(runtime, [&] {
      cluster.update([&](ClusterState& state) {
        revision.is_null() ? void(state.custom["test"].erase(name)) : void(state.custom["test"][name] = revision);
      });
      jobs.settle();
    });
  }

  Settings settings{{{"cluster.etcd", "unused"}}};
  Runtime runtime{{.loops = 1, .extension = transport_extension(settings, {})}};
  test::TemporaryFolder folder;
  DataFolder data{disk(), folder.path()};
  LocalNode self;
  SharedStore store;
  TaskList tasks;
  Peers peers{runtime, self};
  Cluster cluster{runtime, self, data, store, peers};
  LeaderJobs jobs{runtime, cluster, peers, tasks};
};

TEST(LeaderJobs, EachRunsOnceOnTheLeaderWhileNodesAndRevisionsChange) {
  SharedContents shared;
  JobWitness witness;
  const auto body = std::bind_front(&JobWitness::run, &witness);
  LeadingNode last("z", shared, body);
  std::map<std::string, std::unique_ptr<LeadingNode>> others;
  std::map<std::string, int> revisions;
  test::Random random(1);
  for (int step = 0; step < 60 && !HasFailure(); ++step) {
    if (const std::string id(1, "abc"[random.below(3)]); random.chance(0.3)) {
      if (others.erase(id) == 0) others[id] = std::make_unique<LeadingNode>(id, shared, body);
    } else if (random.chance(0.25)) {
      revisions.erase(id);
      last.want(id, {});
    } else {
      last.want(id, revisions[id] = step);
    }
    if (random.chance(0.5)) continue;
    std::map<std::string, std::string> wanted;
    for (const auto& [name, revision] : revisions)
      wanted[name] = fmt::format("{}{}", others.empty() ? "z" : others.begin()->first, revision);
    run_job(last.runtime, [&] { witness.await(wanted); });
  }
}

TEST(LeaderJobs, AChangeSettlesOnTheLeaderFromAnyNode) {
  SharedContents shared;
  JobWitness witness;
  LeadingNode leader("a", shared, std::bind_front(&JobWitness::run, &witness));
  LeadingNode other("b", shared, std::bind_front(&JobWitness::run, &witness));
  other.want("job", 1);
  EXPECT_THAT(leader.tasks.list(), testing::ElementsAre(testing::Field(&TaskInfo::description, "job")));
  EXPECT_THAT(other.tasks.list(), testing::IsEmpty());
  other.want("job", {});
  EXPECT_THAT(leader.tasks.list(), testing::IsEmpty());
}

TEST(LeaderJobs, OneThatFailsOrIsCancelledRunsAgain) {
  SharedContents shared;
  JobWitness witness;
  std::atomic<int> starts = 0;
  LeadingNode node("a", shared, [&](const std::string& name, const std::string& /*shown*/) {
    if (++starts < 3) throw illegal_state("not yet");
    witness.run(name, std::to_string(starts));
  });
  node.want("job", 1);
  run_job(node.runtime, [&] {
    witness.await({{"job", "3"}});
    node.tasks.cancel(node.tasks.list().at(0).id, "by a user");
    witness.await({{"job", "4"}});
  });
}

}  // namespace

}  // namespace troupe
