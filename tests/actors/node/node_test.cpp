#include <gmock/gmock.h>

#include "actors/cluster/stores/metadata_log.hpp"
#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/node/node.hpp"
#include "actors/services/documents/document_service.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/services/indices/rollover_service.hpp"
#include "actors/services/settings/settings_service.hpp"
#include "actors/services/stats/health_service.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using test::error_of;
using testing::HasSubstr;

class NodeTest : public testing::Test {
 protected:
  /// Starts a node, runs `body` as a job, and stops the node.
  void with_node(const std::function<void(const Services&)>& body) {
    const Node node(disk(), folder.path(), {{{"node.processors", "2"}}});
    run_job(node.runtime(), [&] { body(node.services()); });
  }

  static Stamp write_one(const Services& node, std::string_view index) {
    Bulk bulk;
    bulk.items.push_back({.index = index, .source = "{}"});
    node.documents.write(bulk, {.visibility = Visibility::immediate});
    if (bulk.items[0].error) throw Error(*bulk.items[0].error);
    return bulk.items[0].stamp;
  }

  std::string metadata_path() const { return folder.path() + "/metadata"; }

  test::TemporaryFolder folder;
};

TEST_F(NodeTest, WritesAtOnceToAMissingIndexCreateItOnce) {
  with_node([](const Services& node) {
    all_at_once(std::vector<std::function<void()>>(20, [&] { write_one(node, "shared"); }));
    EXPECT_EQ(node.cluster.state()->indices.size(), 1U);
    EXPECT_EQ(write_one(node, "shared").seq_no, 20);
  });
}

TEST_F(NodeTest, FinishesADeleteThatACrashCutShortAndRemovesNoOtherFolder) {
  std::string deleted;
  with_node([&](const Services& node) {
    deleted = folder.path() + "/indices/" + node.indices.create("a", {}).indices.at(0).metadata->uuid;
    EXPECT_TRUE(disk().exists(deleted));
    node.indices.remove({"a"});
  });
  EXPECT_FALSE(disk().exists(deleted));
  const std::string stranger = folder.path() + "/indices/unknown";
  disk().create_directories(deleted + "/0");
  disk().create_directories(stranger);
  with_node([](const Services& node) { node.indices.create("b", {}); });
  EXPECT_FALSE(disk().exists(deleted));
  EXPECT_TRUE(disk().exists(stranger));
  EXPECT_TRUE(restore_state(0, MetadataLog(disk(), metadata_path()).entries()).tombstones.empty());
}

TEST_F(NodeTest, RefusesToStartWithoutTheMetadataOfItsIndices) {
  with_node([](const Services& node) { node.indices.create("a", {}); });
  disk().remove(metadata_path());
  EXPECT_THAT(error_of([&] { with_node([](const Services&) {}); }), HasSubstr("metadata] is missing"));
}

TEST_F(NodeTest, AClusterOfOneKeepsItsTermAndForgetsTransientSettings) {
  with_node([](const Services& node) {
    EXPECT_EQ(write_one(node, "a").primary_term, 1);
    node.settings.update({}, {{{"search.max_buckets", "9"}}});
    node.indices.close({"a"});
    node.indices.open({"a"});
    EXPECT_EQ(write_one(node, "a").primary_term, 1);
    EXPECT_EQ(node.cluster.state()->settings.integer("search.max_buckets", 0), 9);
    node.indices.close({"a"});
  });
  with_node([](const Services& node) {
    const ClusterStatePtr state = node.cluster.state();
    EXPECT_THAT(state->member_ids(), testing::ElementsAre(node.cluster.self().id));
    EXPECT_TRUE(state->transient_settings.values.empty());
    EXPECT_EQ(node.health.of(state->all_indices()).active_primaries, 1);
    node.indices.open({"a"});
    EXPECT_EQ(write_one(node, "a").primary_term, 1);
  });
}

TEST_F(NodeTest, AWaitForHealthEndsWhenTheIndexComes) {
  with_node([](const Services& node) {
    const HealthWishes wishes{.worst = Health::Status::yellow, .timeout = 1h};
    EXPECT_TRUE(node.health.await("a", {}, {.timeout = 1ms}).timed_out);
    all_at_once({[&] { EXPECT_EQ(node.health.await("a", {}, wishes).health.active_primaries, 1); },
                 [&] { node.indices.create("a", {}); }});
  });
}

TEST_F(NodeTest, OfManyJobsThatRollAFullIndexOverOneDoes) {
  with_node([](const Services& node) {
    node.indices.create("logs-1", IndexDefinition::from_json(Json::parse(R"({"aliases": {"logs": {}}})")));
    const Rollover rollover{.alias = "logs", .conditions = {{RolloverCondition::Kind::docs, 2}}};
    write_one(node, "logs");
    EXPECT_FALSE(node.rollovers.roll_over(rollover).rolled_over);
    write_one(node, "logs");
    std::atomic<int> rolled = 0;
    all_at_once(std::vector<std::function<void()>>(
        8, [&] { rolled += node.rollovers.roll_over(rollover).rolled_over ? 1 : 0; }));
    EXPECT_EQ(rolled, 1);
    EXPECT_THAT(node.cluster.state()->aliases.at("logs"), testing::ElementsAre("logs-000002"));
  });
}

}  // namespace

}  // namespace troupe
