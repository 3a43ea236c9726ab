#include "actors/cluster/stores/stored_state.hpp"

#include <gmock/gmock.h>

#include "actors/cluster/stores/etcd_image.hpp"
#include "tests/actors/cluster/state_making.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// All of it, by other means than the code under test.
std::string whole_text(const ClusterState& state) {
  Json all = Json::array({state.cluster_uuid, state.persistent_settings.to_json(true), state.lineage.era()});
  for (const auto& [name, index] : state.indices) {
    all.push_back(index.metadata->to_stored());
    for (const ShardPlacement& shard : *index.placement) all.push_back(shard.to_json());
  }
  for (const auto& [name, value] : state.definitions("script")) all.push_back(Json::array({name, value}));
  for (const auto& [uuid, name] : state.tombstones) all.push_back(Json::array({uuid, name}));
  for (const auto& [writer, version] : state.lineage.writers()) all.push_back(Json::array({writer, version}));
  return all.dump();
}

void change_at_random(ClusterState& state, test::Random& random) {
  const std::string name = random.word(1, 2, "a-");
  const std::string word = random.word(1, 2, "xy/");
  if (!state.indices.contains(name) || random.chance(0.1)) {
    state.indices[name] = test::make_index(name, random.word(8, 8), 1 + random.below(12));
    return;
  }
  IndexPlacement placement = *state.indices.at(name).placement;
  ++placement[random.below(placement.size())].primary_term;
  const std::vector<std::function<void()>> changes{
      [&] { state.indices.erase(name); },
      [&] { state.indices.at(name).placement = std::make_shared<const IndexPlacement>(placement); },
      [&] { state.edit(name).aliases[word].search_routing = random.word(1, 1); },
      [&] { state.edit(name).aliases.erase(word); },
      [&] { state.edit(name).settings.values["index.max_result_window"] = random.word(1, 1, "123"); },
      [&] { state.edit(name).mapping = test::mapping_with(random.word(1, 1)); },
      [&] { state.custom["script"][word] = random.word(1, 1); },
      [&] { state.custom["script"].erase(word); },
      [&] { state.tombstones[word] = name; },
      [&] { state.tombstones.erase(word); },
      [&] { state.persistent_settings.values["search.max_buckets"] = random.word(1, 1, "123"); },
      [&] { state.lineage.note_commit(random.engine(), ++state.version); },
      [&] { state.lineage.rebuild_with(state.lineage); },
  };
  random.pick(changes)();
}

TEST(StoredState, AFollowerOfTheChangesAndAReaderOfAllEntriesBothGetTheState) {
  test::Random random(1);
  ClusterState state;
  ClusterState follower;
  Entries entries;
  Entries followed;
  for (int step = 0; step < 400 && !HasFailure(); ++step) {
    const ClusterState before = state;
    for (std::uint32_t count = random.below(4); count > 0; --count) change_at_random(state, random);
    apply_changes(entries, state_changes(before, state));
    EXPECT_EQ(whole_text(restore_state(0, entries)), whole_text(state));
    if (random.chance(0.5)) continue;

    const ClusterState earlier = follower;
    restore_changes(follower, changes_between(std::exchange(followed, entries), entries));
    follower.derive({}, earlier);
    EXPECT_EQ(whole_text(follower), whole_text(state));
    decltype(follower.aliases) aliases;
    for (const auto& [name, index] : state.indices) {
      for (const auto& [alias, definition] : index.metadata->aliases) aliases[alias].push_back(name);
    }
    EXPECT_EQ(follower.aliases, aliases);
  }
}

TEST(StoredState, AnAliasWritesOnlyItselfAndItsReaderParsesNothingElse) {
  ClusterState before;
  for (const char* name : {"i", "other"}) before.indices[name] = test::make_index(name, name, 3);
  before.edit("i").aliases["old"];
  ClusterState after = before;
  after.edit("i").aliases["new"];
  const EntryChanges changes = state_changes(before, after);
  EXPECT_THAT(changes, testing::ElementsAre(testing::Key("indices/i/alias/new"), testing::Key("indices/i/head")));

  ClusterState reader = before;
  restore_changes(reader, changes);
  EXPECT_EQ(reader.indices.at("i").metadata->mapping, before.indices.at("i").metadata->mapping);
  EXPECT_EQ(reader.indices.at("i").placement, before.indices.at("i").placement);
  EXPECT_EQ(reader.indices.at("other").metadata, before.indices.at("other").metadata);
}

TEST(EtcdImage, ShowsAJournalWholeFromItsCommitOnHoweverFarItIsFoldedIn) {
  const Entries before{{"gone", "1"}, {"shrinks", std::string(most_etcd_bytes, 's')}, {"stays", ""}};
  const Entries after{{"long", std::string(2 * most_etcd_bytes, 'l')}, {"shrinks", "s"}, {"stays", ""}};
  EtcdImage watcher;
  Entries etcd;
  const auto write = [&](const std::string& cell, const std::optional<std::string>& value, const Entries& shown) {
    watcher.put(cell, value, 1);
    apply_changes(etcd, {{cell, value}});
    EtcdImage loader;
    for (const auto& [key, held] : etcd) loader.put(key, held, 1);
    loader.settle();
    EXPECT_TRUE(watcher.entries() == shown && loader.entries() == shown) << cell;
  };
  for (const auto& [cell, value] : watcher.cell_changes(changes_between({}, before))) {
    watcher.put(cell, value, 1);
    etcd[cell] = value.value_or("");
  }
  watcher.take_changed_keys();

  const EntryChanges cells = watcher.cell_changes(changes_between(before, after));
  const auto pieces = EtcdImage::journal_cells("c", cells);
  for (const auto& [cell, piece] : pieces) write(cell, piece, before);
  write("commit", "c", after);
  EXPECT_THAT(watcher.take_changed_keys(), testing::ElementsAre("gone", "long", "shrinks"));
  for (const auto& [cell, value] : cells) write(cell, value, after);
  for (const auto& [cell, piece] : pieces) watcher.put(cell, std::nullopt, 1);
  EXPECT_THAT(watcher.take_changed_keys(), testing::IsEmpty());
  EXPECT_FALSE(watcher.journal());
}

}  // namespace
}  // namespace troupe
