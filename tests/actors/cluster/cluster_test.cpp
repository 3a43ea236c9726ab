#include <gmock/gmock.h>

#include "actors/cluster/cluster.hpp"
#include "actors/net/peers.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {
namespace {

using test::error_of;
using testing::HasSubstr;

/// Notes what it is told, and which version requests would see meanwhile.
struct NotingFollower final : StateFollower {
  void prepare(const ClusterState& /*before*/, const ClusterState& next) override { note("prepares", next); }
  void conclude(const ClusterState& /*before*/, const ClusterState& after) override { note("concludes", after); }
  void note(std::string_view step, const ClusterState& state) const {
    notes.push_back(fmt::format("{} {} {}, showing {}", name, step, state.version, cluster.state()->version));
  }

  NotingFollower(std::string name, const ClusterView& cluster, std::vector<std::string>& notes)
      : name(std::move(name)), cluster(cluster), notes(notes) {}

  std::string name;
  const ClusterView& cluster;
  std::vector<std::string>& notes;
};

class ClusterOfOne : public testing::Test {
 protected:
  void with_cluster(const std::function<void(Cluster&)>& body) {
    const DataFolder data(files, "/data");
    const LocalNode self{.id = data.node_id()};
    const auto store = metadata_file(data.read_metadata());
    Peers peers(runtime, self);
    Cluster cluster(runtime, self, data, *store, peers);
    NotingFollower low("low", cluster, notes);
    NotingFollower high("high", cluster, notes);
    cluster.join({&low, &high});
    run_job(runtime, [&] { body(cluster); });
    cluster.leave();
    run_job(runtime,
            [&] { EXPECT_THAT(error_of([&] { cluster.update([](ClusterState&) {}); }), HasSubstr("node_closed")); });
    peers.stop();
  }

  test::MemoryFileSystem files;
  Runtime runtime{{.loops = 2}};
  std::vector<std::string> notes;
};

TEST_F(ClusterOfOne, AppliesConcurrentUpdatesOneAtATime) {
  with_cluster([](Cluster& cluster) {
    const auto count = [&] {
      cluster.update([](ClusterState& state) {
        Json& counter = state.custom["test"]["a/b"];
        const std::int64_t seen = counter.is_null() ? 0 : counter.as_long();
        this_job::sleep_for(std::chrono::microseconds(100));
        counter = seen + 1;
      });
    };
    all_at_once(std::vector<std::function<void()>>(20, count));
  });
  with_cluster([](Cluster& cluster) { EXPECT_EQ(cluster.state()->definitions("test").at("a/b"), Json(20)); });
}

TEST_F(ClusterOfOne, FollowersPrepareBeforeRequestsSeeAStateAndConcludeAfter) {
  with_cluster([&](Cluster& cluster) {
    notes.clear();
    cluster.update([](ClusterState& state) { state.custom["test"]["a"] = 1; });
    cluster.update([](ClusterState& state) { state.custom["test"]["a"] = 1; });
    EXPECT_THAT(notes, testing::ElementsAre("low prepares 2, showing 1", "high prepares 2, showing 1",
                                            "high concludes 2, showing 2", "low concludes 2, showing 2"));
  });
}

TEST_F(ClusterOfOne, ChangesNothingIfAnUpdateFailsOrCouldNotBeReadBack) {
  with_cluster([&](Cluster& cluster) {
    const ClusterStatePtr before = cluster.state();
    const auto too_deep = [](ClusterState& state) {
      Json& value = state.custom["test"]["deep"];
      for (int depth = 0; depth <= Json::max_depth; ++depth) value = Json::array({value});
    };
    const auto fine = [](ClusterState& state) { state.custom["test"]["a"] = 1; };
    EXPECT_THAT(error_of([&] { cluster.update(too_deep); }), testing::StartsWith("400"));
    files.fail_after(0);
    EXPECT_THAT(error_of([&] { cluster.update(fine); }), HasSubstr("i_o_exception"));
    EXPECT_EQ(cluster.state(), before);
    files.heal();
    EXPECT_EQ(cluster.update(fine)->definitions("test").size(), 1U);
  });
}

TEST_F(ClusterOfOne, StartsAgainWithoutWritingItsMetadata) {
  with_cluster([](Cluster& cluster) { cluster.update([](ClusterState& state) { state.custom["test"]["a"] = 1; }); });
  const std::string written = files.content("/data/metadata");
  with_cluster([](Cluster& cluster) { EXPECT_TRUE(cluster.leads()); });
  EXPECT_EQ(files.content("/data/metadata"), written);
}

}  // namespace

}  // namespace troupe
