#include "actors/node/node.hpp"

#include <gmock/gmock.h>

#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/shards/shards.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

using test::error_of;
using testing::HasSubstr;

class NodeTest : public testing::Test {
 protected:
  /// Starts a node, runs `body` as a job, and stops the node.
  void with_node(const std::function<void(Node&)>& body) {
    Node node(runtime, disk(), {.data_path = folder.path()});
    run_job(runtime, [&] { body(node); });
  }

  std::string metadata_path() const { return folder.path() + "/metadata"; }

  test::TemporaryFolder folder;
  Runtime runtime{{.loops = 2}};
};

TEST_F(NodeTest, AppliesConcurrentUpdatesOneAtATime) {
  with_node([](Node& node) {
    const auto count = [&] {
      node.resolve_for_write("shared", "", true);
      node.update([](ClusterState& state) {
        Json& counter = state.custom["test"]["a/b"];
        const std::int64_t seen = counter.is_null() ? 0 : counter.as_long();
        this_job::sleep_for(std::chrono::microseconds(100));
        counter = seen + 1;
      });
    };
    this_job::in_parallel(std::vector<std::function<void()>>(20, count));
  });
  with_node([](Node& node) {
    EXPECT_EQ(node.state()->definitions("test").at("a/b"), Json(20));
    EXPECT_EQ(node.state()->indices.size(), 1U);
  });
}

TEST_F(NodeTest, ChangesNothingIfAnUpdateFailsOrCouldNotBeReadBack) {
  with_node([&](Node& node) {
    const ClusterStatePtr before = node.state();
    const auto too_deep = [](ClusterState& state) {
      Json& value = state.custom["test"]["deep"];
      for (int depth = 0; depth <= Json::max_depth; ++depth) value = Json::array({value});
    };
    EXPECT_THAT(error_of([&] { node.update(too_deep); }), testing::StartsWith("400"));
    disk().create_directories(metadata_path() + ".tmp");
    EXPECT_THAT(error_of([&] { node.create_index("a", {}); }), HasSubstr("i_o_exception"));
    EXPECT_EQ(node.state(), before);
    disk().remove(metadata_path() + ".tmp");
    EXPECT_EQ(node.create_index("a", {}).metadata->name, "a");
  });
}

TEST_F(NodeTest, FinishesADeleteThatACrashCutShortAndRemovesNoOtherFolder) {
  std::string deleted;
  with_node([&](Node& node) {
    deleted = node.folder_of(*node.create_index("a", {}).metadata);
    node.update([](ClusterState& state) { state.indices.clear(); });
  });
  EXPECT_FALSE(disk().exists(deleted));
  const std::string stranger = folder.path() + "/indices/unknown";
  disk().create_directories(deleted + "/0");
  disk().create_directories(stranger);
  with_node([](Node& node) { node.create_index("b", {}); });
  EXPECT_FALSE(disk().exists(deleted));
  EXPECT_TRUE(disk().exists(stranger));
  EXPECT_TRUE(restore_state(open_metadata_file(disk(), metadata_path())->load(0)).tombstones.empty());
}

TEST_F(NodeTest, RefusesToStartWithoutTheMetadataOfItsIndices) {
  with_node([](Node& node) { await_shards(std::vector{node.create_index("a", {})}); });
  disk().remove(metadata_path());
  EXPECT_THAT(error_of([&] { with_node([](Node&) {}); }), HasSubstr("metadata] is missing"));
}

TEST_F(NodeTest, MetadataFileCommitsOnlyAtTheExpectedVersionAndNoticesAnyDamage) {
  const auto store = open_metadata_file(disk(), metadata_path());
  EXPECT_TRUE(store->commit(0, {{"a", "1"}, {"b", "2"}}));
  EXPECT_FALSE(store->commit(0, {{"a", "3"}}));
  EXPECT_TRUE(store->commit(1, {{"b", std::nullopt}}));
  EXPECT_THAT(open_metadata_file(disk(), metadata_path())->load(0).entries,
              testing::ElementsAre(testing::Pair("a", "1")));

  const std::string good(disk().map(metadata_path())->bytes());
  for (std::size_t at = 0; at < good.size(); ++at) {
    std::string flipped = good;
    flipped[at] ^= 1;
    for (const std::string& bad : {flipped, good.substr(0, at)}) {
      disk().create(metadata_path())->append(bad);
      EXPECT_THAT(error_of([&] { open_metadata_file(disk(), metadata_path()); }), HasSubstr(metadata_path())) << at;
    }
  }
}

}  // namespace
}  // namespace troupe
