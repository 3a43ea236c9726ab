#include "actors/cluster/state/placement.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "actors/cluster/state/shard_change.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

std::set<std::string> in_sync_nodes(const ShardPlacement& shard) {
  std::set<std::string> nodes;
  for (const ShardCopy& copy : shard.copies) {
    if (copy.in_sync) nodes.insert(copy.node);
  }
  return nodes;
}

class Placement : public testing::Test {
 protected:
  void start_node(const std::string& id) { state.members[id] = {.id = id, .incarnation = std::to_string(++now)}; }

  void set_replicas(int count) { state.edit("i").settings.values["index.number_of_replicas"] = std::to_string(count); }

  void finish_recoveries(double chance) {
    IndexPlacement placement = shards();
    for (ShardPlacement& shard : placement) {
      if (!shard.is_led()) continue;
      for (const ShardCopy& copy : std::vector(shard.copies)) {
        shard.blank = false;
        if (!random.chance(chance)) continue;
        ShardChange change{ShardChange::Kind::admit, shard.primary_term, copy.node, copy.allocation};
        if (copy.state == ShardCopy::State::leaving && copy.node == shard.primary) {
          const ShardCopy& next = *shard.copy_on(shard.readers().front());
          change = {ShardChange::Kind::hand_over, shard.primary_term, next.node, next.allocation};
        } else if (copy.state != ShardCopy::State::recovering) {
          change.kind = ShardChange::Kind::release;
        }
        apply_changes(shard, {&change, 1}, now);
      }
    }
    for (ShardPlacement& shard : placement) shard = ShardPlacement::from_json(shard.to_json());
    state.indices["i"].placement = std::make_shared<IndexPlacement>(placement);
  }

  bool plan() {
    const bool placed = plan_placement(state, now);
    return plan_moves(state) || placed;
  }

  void settle() {
    for (int plans = 0;; ++plans) {
      ASSERT_LT(plans, 100);
      const bool planned = plan();
      const IndexPlacement before = shards();
      finish_recoveries(1);
      if (!planned && shards() == before) return;
    }
  }

  const IndexPlacement& shards() { return *state.indices["i"].placement; }

  ClusterState state;
  test::Random random{1};
  std::int64_t now = 0;
};

TEST_F(Placement, AnIndexOverridesWhatTheClusterAllows) {
  const auto copies = [&] {
    plan();
    std::size_t count = 0;
    for (const ShardPlacement& shard : shards()) count += shard.copies.size();
    return count;
  };
  start_node("0");
  state.indices["i"].metadata = std::make_shared<IndexMetadata>(IndexMetadata{.name = "i", .shard_count = 6});
  EXPECT_EQ(copies(), 6);
  start_node("1");
  state.edit("i").settings.values["index.routing.allocation.enable"] = "primaries";
  EXPECT_EQ(copies(), 6);
  state.settings.values["cluster.routing.allocation.enable"] = "none";
  state.edit("i").settings.values["index.routing.allocation.enable"] = "ALL";
  EXPECT_EQ(copies(), 12);

  finish_recoveries(1);
  start_node("2");
  state.edit("i").settings.values["index.routing.rebalance.enable"] = "none";
  EXPECT_EQ(copies(), 12);
  state.edit("i").settings.values["index.routing.rebalance.enable"] = "replicas";
  state.settings.values["cluster.routing.allocation.cluster_concurrent_rebalance"] = "1";
  EXPECT_EQ(copies(), 13);
}

TEST_F(Placement, ExpandsReplicasToTheNodesAndKeepsThePlaceOfOneThatHasLeft) {
  const auto replicas = [&] {
    settle();
    EXPECT_EQ(shards().front().wanted, state.indices["i"].metadata->replica_count() + 1);
    return state.indices["i"].metadata->replica_count();
  };
  state.indices["i"].metadata = std::make_shared<IndexMetadata>(IndexMetadata{.name = "i"});
  state.edit("i").settings.values["index.auto_expand_replicas"] = "0-2";
  for (std::uint32_t node = 0; node < 3; ++node) {
    start_node(std::to_string(node));
    EXPECT_EQ(replicas(), node);
  }
  state.members.erase("2");
  EXPECT_EQ(replicas(), 2);
  now += 60'000;
  EXPECT_EQ(replicas(), 1);
  for (const char* node : {"2", "3"}) start_node(node);
  EXPECT_EQ(replicas(), 2);
}

TEST_F(Placement, TimeAloneChangesThePlanExactlyWhenItIsSaidTo) {
  start_node("0");
  state.indices["i"].metadata = std::make_shared<IndexMetadata>(IndexMetadata{.name = "i", .shard_count = 5});
  int expiries = 0;
  for (int step = 0; step < 400; ++step) {
    const std::string node = std::to_string(random.below(4));
    random.chance(0.6) ? start_node(node) : void(state.members.erase(node));
    if (random.chance(0.1)) state.edit("i").closed = random.chance(0.3);
    now += random.between(0, 40'000);
    settle();
    const std::optional<std::int64_t> due = next_plan_millis(state);
    ClusterState later = state;
    ASSERT_FALSE(plan_placement(later, due.value_or(INT64_MAX) - 1));
    if (!due) continue;
    ASSERT_TRUE(plan_placement(later, *due));
    ++expiries;
  }
  EXPECT_GT(expiries, 20);
}

TEST_F(Placement, NeverChangesTheInSyncSetAndEndsEvenAfterAnyFaults) {
  for (int round = 0; round < 60; ++round) {
    state = {};
    start_node("0");
    state.indices["i"].metadata =
        std::make_shared<IndexMetadata>(IndexMetadata{.name = "i", .shard_count = 1 + random.below(8)});
    plan_placement(state, now);
    for (int step = 0; step < 30; ++step) {
      finish_recoveries(0.5);
      const std::string node = std::to_string(random.below(4));
      random.chance(0.6) ? start_node(node) : void(state.members.erase(node));
      if (random.chance(0.1)) set_replicas(random.between(0, 2));
      const IndexPlacement before = shards();
      plan_placement(state, now += random.between(0, 30'000));
      for (std::size_t n = 0; n < before.size(); ++n) {
        const ShardPlacement& after = shards()[n];
        ASSERT_FALSE(in_sync_nodes(after).empty());
        ASSERT_EQ(in_sync_nodes(before[n]), in_sync_nodes(after));
        if (after.primary.empty()) continue;
        ASSERT_TRUE(in_sync_nodes(after).contains(after.primary));
        const bool same = after.primary == before[n].primary &&
                          before[n].copy_on(after.primary)->incarnation == state.members.at(after.primary).incarnation;
        ASSERT_EQ(after.primary_term > before[n].primary_term, !same);
      }
    }

    for (const char* id : {"0", "1", "2", "3"}) start_node(id);
    settle();
    std::map<std::string, int> load{{"0", 0}, {"1", 0}, {"2", 0}, {"3", 0}};
    for (const ShardPlacement& shard : shards()) {
      ASSERT_EQ(in_sync_nodes(shard).size(), state.indices["i"].metadata->replica_count() + 1);
      for (const ShardCopy& copy : shard.copies) ++load[copy.node];
    }
    const auto [least, most] = std::ranges::minmax_element(load, {}, &decltype(load)::value_type::second);
    ASSERT_LE(most->second - least->second, 1);
  }
}

TEST(StoredPlacement, ReadsFormat1) {
  const ShardPlacement shard = ShardPlacement::from_json(Json::parse(
      R"({"term":3,"primary":"a","failed_term":0,"copies":[["a","in_sync","x","1",0],["b","recovering","y","2",0],["c","absent","z","3",77]]})"));
  EXPECT_EQ(shard.primary_term, 3);
  EXPECT_EQ(shard.readers(), std::vector<std::string>{"a"});
  EXPECT_EQ(in_sync_nodes(shard), std::set<std::string>{"a"});
  EXPECT_EQ(shard.copies.at(2), (ShardCopy{"c", ShardCopy::State::absent, false, "z", "3", 77, true}));
  EXPECT_EQ(ShardPlacement::from_json(shard.to_json()), shard);
}

}  // namespace
}  // namespace troupe
