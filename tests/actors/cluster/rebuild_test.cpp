#include "actors/cluster/state/rebuild.hpp"

#include <gmock/gmock.h>

#include "tests/actors/cluster/state_making.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using ShortKind = RebuiltState::Shortfall::Kind;

ClusterState committed_by(std::uint64_t writer, ClusterState state, int times = 1) {
  for (; times > 0; --times) state.lineage.note_commit(writer, ++state.version);
  return state;
}

/// The index "i" has one shard, of term 3, with copies on "a", "b" and "c".
ClusterState with_in_sync(std::string_view nodes) {
  ClusterState state{.cluster_uuid = "cluster"};
  ShardPlacement shard{.primary_term = 3, .primary = std::string(nodes.substr(0, 1))};
  for (const char* node : {"a", "b", "c"})
    shard.copies.push_back({.node = node, .in_sync = nodes.find(node) != std::string_view::npos});
  state.indices["i"] = {test::make_index("i", "I", 1).metadata, std::make_shared<const IndexPlacement>(1, shard)};
  return committed_by(1, state);
}

FolderSummary holding(const char* node, const ClusterState& state, CopyPosition position) {
  return {node, state, {{{"I", 0}, position}}};
}

std::string in_sync_of(const RebuiltState& rebuilt) {
  std::string nodes;
  for (const ShardCopy& copy : rebuilt.state.indices.at("i").placement->at(0).copies)
    nodes += copy.in_sync ? copy.node : "";
  std::ranges::sort(nodes);
  return nodes;
}

TEST(Lineage, TellsAncestorsInATreeOfRestoresAsWalkingItDoes) {
  test::Random random(1);
  std::vector<ClusterState> states{{}};
  std::vector<std::size_t> parents{0};
  std::vector<std::size_t> last_of_writer(12, 0);
  const auto is_ancestor = [&](std::size_t earlier, std::size_t later) {
    while (later > earlier) later = parents[later];
    return later == earlier;
  };
  for (std::size_t store = 0; states.size() < 150;) {
    if (random.chance(0.1)) store = random.below(states.size());
    const std::size_t writer = random.below(last_of_writer.size());
    if (!is_ancestor(last_of_writer[writer], store)) {
      last_of_writer.push_back(0);
      continue;
    }
    states.push_back(committed_by(writer, states[store]));
    parents.push_back(store);
    last_of_writer[writer] = store = states.size() - 1;
  }
  for (std::size_t store = 0; store < states.size(); ++store) {
    for (std::size_t seen = 0; seen < states.size(); ++seen)
      ASSERT_EQ(continues(states[store], states[seen]), is_ancestor(seen, store)) << store << ' ' << seen;
  }
}

TEST(Lineage, IsBoundedAndTakesACommitThatIsTooOldToTellForHeld) {
  const ClusterState seen = committed_by(0, {});
  ClusterState store = seen;
  for (std::uint64_t writer = 1; writer <= Lineage::most_writers; ++writer) store = committed_by(writer, store);
  EXPECT_EQ(store.lineage.writers().size(), Lineage::most_writers);
  EXPECT_FALSE(store.lineage.has(0, 1));
  EXPECT_TRUE(continues(store, seen));
  EXPECT_FALSE(continues(store, committed_by(9999, seen, 5)));
}

TEST(Rebuild, TheCopiesWithTheHighestLastWriteAreInSyncInALaterTermAndEra) {
  const ClusterState old = with_in_sync("abc");
  const ClusterState newest = committed_by(2, with_in_sync("bc"));
  const std::vector folders{holding("a", old, {2, 90}), holding("b", newest, {3, 50}), holding("c", newest, {3, 50})};
  const RebuiltState rebuilt = rebuild_state(folders);
  EXPECT_EQ(in_sync_of(rebuilt), "bc");
  EXPECT_FALSE(rebuilt.risks_data());
  const ShardPlacement& shard = rebuilt.state.indices.at("i").placement->at(0);
  EXPECT_EQ(shard.primary, "");
  EXPECT_GT(shard.primary_term, 100);

  const ClusterState unknown = committed_by(3, newest);
  EXPECT_TRUE(descends_from(rebuilt.state, newest) && continues(rebuilt.state, unknown));
  EXPECT_FALSE(descends_from(rebuilt.state, unknown) || continues(unknown, rebuilt.state));
}

TEST(Rebuild, SaysWhatBecomesOfAShardWithoutACopyThatIsInSync) {
  const ClusterState view = with_in_sync("b");
  const auto expect = [](const std::vector<FolderSummary>& folders, ShortKind kind, const char* in_sync, bool risk) {
    const RebuiltState rebuilt = rebuild_state(folders);
    EXPECT_THAT(rebuilt.shortfalls, testing::ElementsAre(testing::Field(&RebuiltState::Shortfall::kind, kind)));
    EXPECT_EQ(in_sync_of(rebuilt), in_sync);
    EXPECT_EQ(rebuilt.risks_data(), risk);
  };
  expect({holding("a", view, {3, 5})}, ShortKind::waits, "b", true);
  expect({holding("a", view, {3, 5}), {"b", view}, {"c", view}}, ShortKind::stale, "a", true);
  expect({{"a", view}, {"b", view}, {"c", view}}, ShortKind::lost, "b", false);
}

TEST(Rebuild, FollowsTheHistoryThatHasTheDataAndKeepsTheIndicesOfAFork) {
  ClusterState backup = with_in_sync("a");
  backup.indices["deleted"] = test::make_index("deleted", "D", 1);
  ClusterState real = backup;
  real.edit("i").mapping = test::mapping_with("real");
  real.indices.erase("deleted");
  real.indices["logs"] = test::make_index("logs", "REAL", 1);
  ClusterState fork = backup;
  for (const char* alias : {"x", "y"}) fork.edit("i").aliases[alias];
  fork.indices["logs"] = test::make_index("logs", "FORK", 1);

  const std::vector<FolderSummary> folders{
      {"b", committed_by(3, fork, 50)}, holding("a", committed_by(2, real), {3, 9}), {"c", backup}};
  RebuiltState rebuilt = rebuild_state(folders);
  const auto& indices = rebuilt.state.indices;
  EXPECT_THAT(indices, testing::ElementsAre(testing::Key("i"), testing::Key("logs"), testing::Key("logs-rebuilt-1")));
  EXPECT_EQ(indices.at("i").metadata->to_stored(), real.indices.at("i").metadata->to_stored());
  EXPECT_EQ(indices.at("logs").metadata->uuid, "REAL");
  EXPECT_THAT(rebuilt.forked_nodes, testing::ElementsAre("b"));
  EXPECT_GT(rebuilt.state.version, folders[0].state.version);
}

TEST(Rebuild, RefusesFoldersOfTwoClustersAndANodeGivenTwice) {
  const FolderSummary one{"a", with_in_sync("a")};
  EXPECT_THAT(test::error_of([&] { rebuild_state(std::vector{one, one}); }), testing::HasSubstr("given twice"));
  EXPECT_THAT(test::error_of([&] {
                rebuild_state(std::vector{one, {"b", {.cluster_uuid = "other"}}});
              }),
              testing::HasSubstr("two clusters"));
}

}  // namespace
}  // namespace troupe
