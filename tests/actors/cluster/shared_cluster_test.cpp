// A node's side of a store that loses replies, takes commits late, and is restored from a backup.

#include <gmock/gmock.h>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/peers.hpp"
#include "actors/net/transport_settings.hpp"
#include "tests/actors/cluster/shared_store.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {
namespace {

/// Notes, whenever a state is about to be acted on, how many versions the folder is behind it.
struct FolderWitness final : StateFollower {
  explicit FolderWitness(const DataFolder& data) : data(data) {}
  void prepare(const ClusterState& /*before*/, const ClusterState& next) override {
    behind = next.version - data.read_seen_metadata().version();
  }

  const DataFolder& data;
  std::atomic<std::uint64_t> behind = 0;
};

class SharedCluster : public testing::Test {
 protected:
  SharedCluster() { cluster.join({&witness}); }
  ~SharedCluster() override {
    cluster.leave();
    peers.stop();
  }

  void count_up() {
    run_job(runtime, [&] {
      cluster.update([](ClusterState& state) {
        Json& counter = state.custom["test"]["counter"];
        counter = counter.is_null() ? 1 : counter.as_long() + 1;
      });
    });
  }

  std::string stored_count() { return shared.read().entries.at("custom/test/counter"); }

  test::SharedContents shared;
  test::SharedStore store{shared};
  Settings settings{{{"cluster.etcd", "unused"}}};
  Runtime runtime{{.loops = 1, .extension = transport_extension(settings, {})}};
  test::MemoryFileSystem files;
  DataFolder data{files, "/data"};
  FolderWitness witness{data};
  LocalNode self{data.node_id(), "", "", settings};
  Peers peers{runtime, self};
  Cluster cluster{runtime, self, data, store, peers};
};

TEST_F(SharedCluster, ACommitThatMeetsItsOwnRepeatIsNotMadeTwice) {
  store.mishap = [](const auto& send) {
    send();
    return send();
  };
  count_up();
  EXPECT_EQ(stored_count(), "1");
  EXPECT_EQ(cluster.state()->definitions("test").at("counter"), Json(1));
}

TEST_F(SharedCluster, ACommitOfUnknownOutcomeCannotLandAfterALaterUpdateEvenIfThatThrows) {
  count_up();
  std::function<bool()> late;
  store.mishap = [&](auto send) -> bool {
    late = std::move(send);
    throw illegal_state("no answer");
  };
  EXPECT_THAT(test::error_of([&] { count_up(); }), testing::HasSubstr("no answer"));
  const auto refuse = [&] { cluster.update([](ClusterState& /*state*/) { throw illegal_argument("refused"); }); };
  EXPECT_THAT(test::error_of([&] { run_job(runtime, refuse); }), testing::HasSubstr("refused"));
  EXPECT_FALSE(late());
  EXPECT_EQ(stored_count(), "1");
}

TEST_F(SharedCluster, ARestoredStoreIsRefusedThoughAnotherNodeHasPushedItFurther) {
  count_up();
  test::SharedContents::Contents fork = shared.read();
  count_up();
  const ClusterStatePtr seen = cluster.state();
  fork.version += 5;
  fork.entries["writer/7"] = std::to_string(fork.version);
  shared.change([&](auto& contents) { contents = fork; });

  EXPECT_THAT(test::error_of([&] { count_up(); }),
              testing::AllOf(testing::StartsWith("503"), testing::HasSubstr("troupe cluster rebuild")));
  EXPECT_EQ(cluster.state(), seen);
  EXPECT_EQ(data.read_seen_metadata().version(), seen->version);
  EXPECT_EQ(shared.read().version, fork.version);
  EXPECT_THAT(shared.read().members, testing::IsEmpty());
}

TEST_F(SharedCluster, TheFolderHasAStateBeforeItIsActedOnOrCatchesUpOnceItsDiskHasRoom) {
  count_up();
  EXPECT_EQ(witness.behind, 0U);
  files.fail_after(0);
  count_up();
  count_up();
  EXPECT_EQ(witness.behind, 2U);
  files.heal();
  run_job(runtime, [&] { cluster.latest_state(); });
  EXPECT_EQ(data.read_seen_metadata().entries(), shared.read().entries);
}

}  // namespace
}  // namespace troupe
