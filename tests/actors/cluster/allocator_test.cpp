#include "actors/cluster/state/allocator.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "actors/cluster/state/placement_plan.hpp"
#include "actors/cluster/state/shard_change.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::int64_t gigabyte = std::int64_t{1} << 30;

/// A cluster's state, with nodes that do at once what the placement asks.
class Allocation : public testing::Test {
 protected:
  Allocation() { reset(); }

  void reset() {
    state = {};
    state.settings.values["cluster.etcd"] = "http://127.0.0.1:1";
    disks.clear();
    sizes.clear();
  }

  void join(const std::string& id, std::map<std::string, std::string> attributes = {}) {
    state.members[id] = {.id = id,
                         .name = "node-" + id,
                         .incarnation = "1",
                         .host = "10.0.0." + id,
                         .attributes = std::move(attributes)};
  }

  void create(const std::string& name, std::uint32_t shards, std::int64_t replicas) {
    IndexMetadata index{.name = name, .uuid = name, .shard_count = shards};
    index.settings.values["index.number_of_replicas"] = std::to_string(replicas);
    state.indices[name].metadata = std::make_shared<IndexMetadata>(index);
  }

  void set(const std::string& name, Json value) {
    state.settings.values["cluster.routing.allocation." + name] = std::move(value);
  }

  void set(const std::string& index, const std::string& name, Json value) {
    state.edit(index).settings.values["index.routing.allocation." + name] = std::move(value);
  }

  /// Each recovery ends, and each leaving copy goes, by `chance`. Returns whether any was due.
  bool work(double chance = 1) {
    bool any = false;
    for (auto& [name, index] : state.indices) {
      IndexPlacement placement = *index.placement;
      for (ShardPlacement& shard : placement) {
        for (const ShardCopy& copy : std::vector(shard.copies)) {
          const std::optional<ShardChange> change = next_change(shard, copy);
          any |= change.has_value();
          if (change && random.chance(chance)) apply_changes(shard, {&*change, 1}, 0);
        }
      }
      index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
    }
    return any;
  }

  static std::optional<ShardChange> next_change(const ShardPlacement& shard, const ShardCopy& copy) {
    const auto change = [&](ShardChange::Kind kind, const ShardCopy& of) {
      return ShardChange{kind, shard.primary_term, of.node, of.allocation};
    };
    if (copy.state == ShardCopy::State::recovering) return change(ShardChange::Kind::admit, copy);
    if (copy.state != ShardCopy::State::leaving) return std::nullopt;
    if (copy.node != shard.primary) return change(ShardChange::Kind::release, copy);
    return change(ShardChange::Kind::hand_over, *shard.copy_on(shard.readers().front()));
  }

  /// Plans and works until nothing changes. Returns the number of moves.
  std::size_t settle(double chance = 1) {
    std::size_t moves = 0;
    for (int round = 0; round < 2000; ++round) {
      const bool planned = plan_placement(state, 0);
      survey();
      moves += due_moves(state).size();
      const bool moved = plan_moves(state);
      if (!work(chance) && !planned && !moved) return moves;
    }
    ADD_FAILURE() << "the placement never comes to rest";
    return moves;
  }

  /// Of 100 GB, and empty but for `disks` and the copies.
  std::int64_t free_bytes(const std::string& node) { return 100 * gigabyte - disks[node] - bytes_on(node); }

  void survey() {
    if (disks.empty() && sizes.empty()) return;
    std::map<std::string, DiskReport> reports;
    for (const auto& [id, member] : state.members) reports[id] = {100 * gigabyte, 100 * gigabyte - disks[id]};
    each_copy([&](const std::string& index, std::uint32_t shard, const ShardCopy& copy) {
      if (!copy.in_sync) return;
      reports[copy.node].available_bytes -= reports[copy.node].copy_bytes[index][shard] = sizes[index];
    });
    record_disk_usage(state, reports);
  }

  template <class Visit>
  void each_copy(const Visit& visit) {
    for (const auto& [name, index] : state.indices) {
      for (std::uint32_t shard = 0; shard < index.placement->size(); ++shard) {
        for (const ShardCopy& copy : (*index.placement)[shard].copies) visit(name, shard, copy);
      }
    }
  }

  std::int64_t bytes_on(const std::string& node) {
    std::int64_t bytes = 0;
    each_copy([&](const std::string& index, std::uint32_t, const ShardCopy& copy) {
      if (copy.node == node && sizes.contains(index)) bytes += sizes[index];
    });
    return bytes;
  }

  /// Of one index, or of all.
  int copies_on(const std::string& node, const std::string& of = {}) {
    int copies = 0;
    each_copy([&](const std::string& index, std::uint32_t, const ShardCopy& copy) {
      copies += copy.node == node && (of.empty() || of == index) ? 1 : 0;
    });
    return copies;
  }

  std::vector<int> spread(const std::string& of = {}) {
    std::vector<int> counts;
    for (const auto& [id, member] : state.members) counts.push_back(copies_on(id, of));
    return counts;
  }

  ClusterState state;
  /// What others have written to each node's disk, and the size of each shard of an index.
  std::map<std::string, std::int64_t> disks;
  std::map<std::string, std::int64_t> sizes;
  test::Random random{13};
};

TEST_F(Allocation, FiltersChooseNodesByNameAddressAndAttribute) {
  const Member node{.id = "x7", .name = "node-1", .host = "10.0.0.1", .attributes = {{"rack", "r1"}, {"box", "hot"}}};
  for (const auto& [filters, admits] : std::vector<std::pair<const char*, bool>>{
           {R"({"exclude._name": "other, node-*"})", false},
           {R"({"exclude._name": "", "include.rack": [], "require.box": " "})", true},
           {R"({"exclude._id": ["y", "x7"]})", false},
           {R"({"exclude._ip": "10.0.1.*", "exclude.size": "*"})", true},
           {R"({"include._host": "10.0.0.1", "include.rack": "r2"})", true},
           {R"({"include.size": "*"})", false},
           {R"({"require.rack": "r*", "require.box": "hot"})", true},
           {R"({"require.rack": "r1,r2"})", false},
           {R"({"include.rack": "r1", "exclude.box": "hot"})", false},
       }) {
    const Settings settings = Settings::from_json(Json::object({{"index.routing.allocation", Json::parse(filters)}}));
    EXPECT_EQ(NodeFilters(settings, "index").admit(node), admits) << filters;
    EXPECT_TRUE(NodeFilters(settings, "cluster").admit(node));
  }
}

TEST_F(Allocation, ValuesThatWereStoredUncheckedCountAsNotSet) {
  for (const char* id : {"1", "2"}) join(id);
  create("i", 2, 1);
  disks["1"] = gigabyte;
  for (const char* name : {"enable", "total_shards_per_node", "disk.watermark.low", "disk.watermark.high",
                           "disk.threshold_enabled", "node_concurrent_recoveries", "cluster_concurrent_rebalance"}) {
    const Json value = random.chance(0.5) ? Json("some") : Json::array({"1", "2"});
    set(name, value);
    set("i", name, value);
  }
  settle();
  EXPECT_THAT(spread(), ElementsAre(2, 2));
}

TEST_F(Allocation, ASingleNodeHoldsEveryPrimaryWhateverTheRules) {
  state.settings = {};
  join("1");
  create("i", 3, 1);
  set("exclude._name", "*");
  set("awareness.attributes", "zone");
  set("i", "total_shards_per_node", "1");
  settle();
  EXPECT_THAT(spread(), ElementsAre(3));
}

TEST_F(Allocation, ANewNodeGetsItsShareInTheFewestMoves) {
  for (const char* id : {"1", "2", "3"}) join(id);
  create("a", 6, 1);
  create("b", 12, 0);
  EXPECT_EQ(settle(), 0);
  join("4");
  EXPECT_EQ(settle(), 6);
  EXPECT_THAT(spread("a"), ElementsAre(3, 3, 3, 3));
  EXPECT_THAT(spread("b"), ElementsAre(3, 3, 3, 3));
}

TEST_F(Allocation, AnExcludedNodeHasAMoveDueOrUnderWayUntilItIsEmptyAndNoMoreThanTheLimit) {
  for (const char* id : {"1", "2", "3"}) join(id);
  create("i", 12, 0);
  settle();
  set("exclude._name", "node-3");
  set("node_concurrent_outgoing_recoveries", "3");
  std::int64_t most = 0;
  while (copies_on("3") > 0) {
    plan_placement(state, 0);
    plan_moves(state);
    most = std::max(most, ClusterLoad(state).moves());
    ASSERT_TRUE(work(0.3));
  }
  EXPECT_EQ(most, 3);
  settle();
  EXPECT_THAT(spread(), ElementsAre(6, 6, 0));
}

TEST_F(Allocation, ReplicasExpandOnlyToTheNodesThatTheFiltersAdmit) {
  for (const char* id : {"1", "2", "3"}) join(id);
  create("i", 2, 0);
  state.edit("i").settings.values["index.auto_expand_replicas"] = "0-all";
  settle();
  EXPECT_THAT(spread(), ElementsAre(2, 2, 2));
  set("exclude._id", "1");
  settle();
  EXPECT_THAT(spread(), ElementsAre(0, 2, 2));
}

TEST_F(Allocation, AForcedZoneKeepsItsShareOfTheReplicas) {
  for (const char* id : {"1", "2"}) join(id, {{"zone", "a"}});
  set("awareness.attributes", "zone");
  set("awareness.force.zone.values", "a,b");
  create("i", 4, 1);
  settle();
  EXPECT_THAT(spread(), ElementsAre(2, 2));
  join("3", {{"zone", "b"}});
  settle();
  EXPECT_THAT(spread(), ElementsAre(2, 2, 4));
}

TEST_F(Allocation, ReplicasThatAreAddedLaterFitATightLimit) {
  for (const char* id : {"1", "2", "3"}) join(id);
  create("i", 3, 0);
  set("i", "total_shards_per_node", "2");
  settle();
  state.edit("i").settings.values["index.number_of_replicas"] = "1";
  settle();
  EXPECT_THAT(spread(), ElementsAre(2, 2, 2));
}

TEST_F(Allocation, LargeShardsEndOnDifferentNodes) {
  for (const char* id : {"1", "2"}) join(id);
  for (const char* name : {"a", "b", "c", "d"}) create(name, 1, 0);
  settle();
  ASSERT_EQ(copies_on("1", "a") + copies_on("1", "c"), 2);
  sizes = {{"a", 10 * gigabyte}, {"c", 10 * gigabyte}};
  settle();
  EXPECT_EQ(bytes_on("1"), bytes_on("2"));
  EXPECT_THAT(spread(), ElementsAre(2, 2));
}

TEST_F(Allocation, AFullDiskGivesUpNoMoreThanItMust) {
  for (const char* id : {"1", "2"}) join(id);
  create("i", 8, 0);
  sizes["i"] = 2 * gigabyte;
  set("disk.watermark.low", "70%");
  set("disk.watermark.high", "20gb");
  settle();
  disks["1"] = 75 * gigabyte;
  EXPECT_EQ(settle(), 2);
  create("new", 2, 1);
  settle();
  EXPECT_THAT(spread("new"), ElementsAre(0, 2));

  ClusterLoad load(state);
  const IndexEntry& index = state.indices["new"];
  const Proposal replica{{*index.metadata, 0, index.placement->front()}, Proposal::Purpose::replica};
  std::vector<Verdict> verdicts = verdicts_on(load, replica, *load.node("1"));
  std::erase_if(verdicts, [](const Verdict& verdict) { return permits(verdict.decision); });
  ASSERT_EQ(verdicts.size(), 1);
  EXPECT_THAT(verdicts.front().explanation, HasSubstr("watermark.low], which leaves [21gb] free of the [30gb]"));

  set("disk.threshold_enabled", "false");
  settle();
  EXPECT_THAT(spread("new"), ElementsAre(2, 2));
}

TEST_F(Allocation, DefaultWatermarksKeepNoCopyFromADiskWithGigabytesFreeAndNoPrimaryFromAny) {
  for (const char* id : {"1", "2"}) join(id);
  for (const auto& [free, copies] : {std::pair(12, 4), {4, 4}, {1, 2}}) {
    state.indices.clear();
    disks = {{"1", (100 - free) * gigabyte}, {"2", (100 - free) * gigabyte}};
    survey();
    create("i", 2, 1);
    EXPECT_EQ(settle(), 0);
    EXPECT_THAT(spread(), ElementsAre(copies / 2, copies / 2)) << free;
  }
}

TEST_F(Allocation, SmallChangesOfSizeChangeNoRecord) {
  join("1");
  create("i", 1, 0);
  sizes["i"] = gigabyte;
  settle();
  const auto recorded = state.custom;
  sizes["i"] += gigabyte / 5;
  disks["1"] = gigabyte;
  survey();
  EXPECT_EQ(state.custom, recorded);
  sizes["i"] += gigabyte / 5;
  survey();
  EXPECT_THAT(recorded_shard_sizes(state, *state.indices["i"].metadata), ElementsAre(sizes["i"]));
  const IndexMetadataPtr deleted = state.indices.extract("i").mapped().metadata;
  survey();
  EXPECT_THAT(recorded_shard_sizes(state, *deleted), ElementsAre(0));
}

TEST_F(Allocation, WithoutRulesTheNodesAndEachIndexEndWithinOneCopy) {
  for (int round = 0; round < 25; ++round) {
    reset();
    for (int step = 0; step < 8; ++step) {
      if (step == 0 || random.chance(0.5)) join(std::to_string(step));
      if (random.chance(0.7)) create(std::to_string(step), 1 + random.below(6), random.between(0, 2));
      plan_placement(state, 0);
      plan_moves(state);
      work(0.5);
    }
    settle(0.7);
    const auto expect_even = [&](const std::string& of) {
      const auto [least, most] = std::ranges::minmax(spread(of));
      EXPECT_LE(most - least, 1) << "round " << round << ", index " << of;
    };
    expect_even("");
    for (const auto& [name, index] : state.indices) expect_even(name);
  }
}

/// Random rules, and the same rules once more, applied by counting afresh.
class AllocationByRules : public Allocation {
 protected:
  void choose_rules() {
    excluded = random.chance(0.5) ? std::to_string(random.below(6)) : "";
    set("exclude._id", excluded);
    by_zone = random.chance(0.5);
    set("awareness.attributes", by_zone ? "zone" : "");
    per_node = random.chance(0.2) ? random.between(2, 6) : -1;
    set("total_shards_per_node", std::to_string(per_node));
    set("disk.watermark.low", "40gb");
    set("disk.watermark.high", "30gb");
    for (const auto& [name, index] : state.indices) {
      set(name, "require.box", boxes[name] = random.chance(0.3) ? "hot" : "");
      set(name, "total_shards_per_node", std::to_string(limits[name] = random.chance(0.3) ? 2 : -1));
    }
  }

  /// With a copy on `node`, be it there or moved from `source`.
  bool allows(const std::string& index, const ShardPlacement& shard, const std::string& node,
              const std::string& source) {
    const auto zone_of = [&](const std::string& id) { return state.members.at(id).attributes.at("zone"); };
    const int added = shard.copy_on(node) == nullptr ? 1 : 0;
    std::set<std::string> zones;
    for (const auto& [id, member] : state.members) zones.insert(zone_of(id));
    const std::size_t in_zone = added + std::ranges::count_if(shard.copies, [&](const ShardCopy& copy) {
                                  return copy.node != source && zone_of(copy.node) == zone_of(node);
                                });
    return node != excluded && (boxes[index].empty() || state.members.at(node).attributes.at("box") == "hot") &&
           (per_node < 0 || copies_on(node) + added <= per_node) &&
           (limits[index] < 0 || copies_on(node, index) + added <= limits[index]) &&
           (!by_zone || (in_zone - 1) * zones.size() < shard.wanted) &&
           free_bytes(node) - added * sizes[index] >= 30 * gigabyte &&
           (added == 0 || free_bytes(node) >= 40 * gigabyte);
  }

  bool has_taker(const std::string& index, const ShardPlacement& shard, const std::string& source = {}) {
    return std::ranges::any_of(state.members, [&](const auto& member) {
      return shard.copy_on(member.first) == nullptr && allows(index, shard, member.first, source);
    });
  }

  std::string excluded;
  bool by_zone = false;
  std::int64_t per_node = -1;
  std::map<std::string, std::string> boxes;
  std::map<std::string, std::int64_t> limits;
};

TEST_F(AllocationByRules, ComesToRestWithNoCopyMissingOrMisplacedThatANodeCouldTake) {
  std::size_t moves = 0;
  int stuck = 0;
  for (int round = 0; round < 30; ++round) {
    reset();
    for (int step = 0; step < 6; ++step) {
      const std::string name = std::to_string(step);
      if (step < 2 || random.chance(0.7))
        join(name, {{"zone", random.word(1, 1, "abc")}, {"box", random.chance(0.6) ? "hot" : "cold"}});
      create(name, 1 + random.below(4), random.between(0, 2));
      sizes[name] = random.between(0, 2) * 4 * gigabyte;
      disks[name] = random.between(0, 3) * 20 * gigabyte;
      choose_rules();
      plan_placement(state, 0);
      survey();
      plan_moves(state);
      work(0.7);
    }
    moves += settle(0.7);
    for (const auto& [name, index] : state.indices) {
      for (const ShardPlacement& shard : *index.placement) {
        ASSERT_LE(shard.copies.size(), shard.wanted);
        ASSERT_TRUE(shard.copies.size() == shard.wanted || !has_taker(name, shard)) << "round " << round;
        for (const ShardCopy& copy : shard.copies) {
          if (allows(name, shard, copy.node, {})) continue;
          ASSERT_FALSE(has_taker(name, shard, copy.node)) << "round " << round;
          ++stuck;
        }
      }
    }
  }
  EXPECT_GT(moves, 50);
  EXPECT_GT(stuck, 0);
}

TEST_F(AllocationByRules, NoMoveGoesToANodeThatARuleForbids) {
  int checked = 0;
  for (int round = 0; round < 30; ++round) {
    reset();
    for (const char* id : {"0", "1", "2", "3", "4"})
      join(id, {{"zone", random.word(1, 1, "abc")}, {"box", random.chance(0.6) ? "hot" : "cold"}});
    for (const char* name : {"a", "b", "c"}) {
      create(name, 1 + random.below(4), random.between(0, 2));
      sizes[name] = random.between(0, 2) * 4 * gigabyte;
    }
    settle();
    disks[std::to_string(random.below(5))] = 60 * gigabyte;
    choose_rules();
    set("cluster_concurrent_recoveries", "1");
    survey();
    for (std::vector<Move> due = due_moves(state); !due.empty(); due = due_moves(state), ++checked) {
      ASSERT_EQ(due.size(), 1);
      const Move& move = due.front();
      ASSERT_TRUE(allows(move.index, (*state.indices[move.index].placement)[move.shard], move.target, move.source));
      plan_moves(state);
      while (work()) plan_placement(state, 0);
    }
  }
  EXPECT_GT(checked, 50);
}

}  // namespace
}  // namespace troupe
