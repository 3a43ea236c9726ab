#include "actors/services/indices/index_service.hpp"

#include <algorithm>
#include <utility>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/rights.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "actors/services/indices/templates.hpp"
#include "actors/services/indices/word_list_folder.hpp"
#include "actors/shards/shard_orders.hpp"
#include "base/units.hpp"
#include "index/metadata/index_settings.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

IndexChoice& needing(Access access, IndexChoice& choice) {
  choice.options.access = access;
  choice.options.forbid_closed = false;
  return choice;
}

std::vector<IndexEntry> chosen_indices(const ClusterState& state, const IndexChoice& choice) {
  return resolve_entries(state, choice.expression, choice.options);
}

}  // namespace

void ActiveShards::check(const IndexMetadata& index) const {
  if (!count.empty()) active_copies_wanted(count, index);
}

StartedIndices IndexService::create(std::string_view name, const IndexDefinition& definition,
                                    const ActiveShards& wanted) {
  std::string created;
  const ClusterStatePtr state = cluster_.update([&](ClusterState& next) {
    const IndexMetadata& index = add_index(searches_, WordListFolder(cluster_.self()), next, name, definition);
    wanted.check(index);
    created = index.name;
  });
  const IndexEntry& index = state->indices.at(created);
  return {{index}, await_active({&index, 1}, wanted)};
}

void IndexService::remove(IndexChoice choice) {
  needing(Access::delete_index, choice).options.ignore_aliases = true;
  cluster_.update([&](ClusterState& next) {
    check_destructive(next, choice.expression);
    for (const IndexEntry& index : chosen_indices(next, choice)) next.indices.erase(index.metadata->name);
  });
}

std::vector<IndexEntry> IndexService::change_each(const IndexChoice& choice,
                                                  const std::function<bool(IndexMetadata&)>& change) {
  std::vector<IndexEntry> changed;
  const ClusterStatePtr state = cluster_.update([&](ClusterState& next) {
    check_destructive(next, choice.expression);
    changed.clear();
    for (const IndexEntry& index : chosen_indices(next, choice)) {
      if (change(next.edit(index.metadata->name))) {
        changed.push_back(index);
      } else {
        next.indices.at(index.metadata->name) = index;
      }
    }
  });
  for (IndexEntry& index : changed) index = state->indices.at(index.metadata->name);
  return changed;
}

StartedIndices IndexService::open(IndexChoice choice, const ActiveShards& wanted) {
  StartedIndices opened{change_each(needing(Access::write_metadata, choice), [&](IndexMetadata& index) {
    wanted.check(index);
    if (!std::exchange(index.closed, false)) return false;
    const Settings lists = WordListFolder(cluster_.self()).changes_to_all(index.settings);
    if (!lists.values.empty()) apply_index_settings(index, lists);
    return true;
  })};
  opened.active = await_active(opened.indices, wanted);
  return opened;
}

std::vector<IndexEntry> IndexService::close(IndexChoice choice) {
  return change_each(needing(Access::write_metadata, choice),
                     [](IndexMetadata& index) { return !std::exchange(index.closed, true); });
}

StartedIndices IndexService::add_block(IndexChoice choice, std::string_view block) {
  const std::string setting = fmt::format("index.blocks.{}", block);
  if (index_settings().find(setting) == nullptr || block == "read_only_allow_delete")
    throw illegal_argument("No block found with name {}", block);
  StartedIndices blocked{change_each(needing(Access::unchecked, choice), [&](IndexMetadata& index) {
    return std::exchange(index.settings.values[setting], "true") != "true";
  })};
  // An index that had the block already may have got it a moment ago.
  std::vector<IndexEntry> open = chosen_indices(*cluster_.state(), choice);
  std::erase_if(open, [](const IndexEntry& index) { return index.metadata->closed; });
  blocked.active = std::ranges::all_of(shards_.await_writes(open), &Result<Done>::ok);
  return blocked;
}

void IndexService::put_settings(IndexChoice choice, const Json& settings, bool preserve_existing) {
  needing(Access::unchecked, choice);
  const auto is_held = [&](const std::string& name) {
    return std::ranges::any_of(chosen_indices(*cluster_.state(), choice),
                               [&](const IndexEntry& index) { return index.metadata->settings.find(name) != nullptr; });
  };
  const Settings update = parse_index_settings(settings, is_held);
  if (update.values.empty()) throw validation_error("no settings to update");
  // A block must not stand in the way of its own removal.
  if (!std::ranges::all_of(update.values, [](const auto& entry) { return entry.first.starts_with("index.blocks."); }))
    needing(Access::write_metadata, choice);

  cluster_.update([&](ClusterState& next) {
    for (const IndexEntry& entry : chosen_indices(next, choice)) {
      IndexMetadata& index = next.edit(entry.metadata->name);
      Settings changes = update;
      if (preserve_existing)
        std::erase_if(changes.values, [&](const auto& change) { return index.settings.find(change.first); });
      update_index_settings(index, WordListFolder(cluster_.self()).with_texts(std::move(changes)));
    }
  });
}

void IndexService::put_mappings(IndexChoice choice, const Json& update, bool write_index_only) {
  needing(Access::write_metadata, choice);
  cluster_.update([&](ClusterState& next) {
    IndexChoice narrowed = choice;
    if (write_index_only &&
        (next.aliases.contains(choice.expression) || next.data_streams.contains(choice.expression))) {
      require_right_behind(next, Right::admin, choice.expression);
      const IndexEntry* written = write_index_of(next, choice.expression);
      if (written == nullptr) throw no_write_index(choice.expression);
      narrowed.expression = written->metadata->name;
    }
    for (const IndexEntry& index : chosen_indices(next, narrowed))
      next.edit(index.metadata->name).mapping = index.metadata->mapping->merge(update);
  });
}

std::vector<IndexEntry> IndexService::refresh_word_lists(IndexChoice choice) {
  choice.options.access = Access::write_metadata;
  const ClusterStatePtr state = cluster_.update([&](ClusterState& next) {
    for (const IndexEntry& index : chosen_indices(next, choice)) {
      const Settings lists = WordListFolder(cluster_.self()).changes_to_updateable(index.metadata->settings);
      if (!lists.values.empty()) apply_index_settings(next.edit(index.metadata->name), lists);
    }
  });
  return chosen_indices(*state, choice);
}

DocumentTarget IndexService::resolve_for_write(std::string_view name, bool create) {
  const std::string resolved = resolve_date_math_name(name, now_millis());
  ClusterStatePtr current = cluster_.state();
  if (create && !current->has_name(resolved)) {
    current = cluster_.update([&](ClusterState& next) {
      if (next.has_name(resolved)) return;
      check_auto_create(next, resolved);
      const WordListFolder word_lists(cluster_.self());
      if (stream_template(next, resolved).empty()) {
        add_index(searches_, word_lists, next, resolved, {});
      } else {
        add_backing_index(searches_, word_lists, next, resolved);
      }
    });
  }
  return troupe::resolve_for_write(*current, resolved, {});
}

IndexEntry IndexService::map_fields(std::string_view index, const Json& update) {
  const ClusterStatePtr after = cluster_.update([&](ClusterState& next) {
    const auto found = next.indices.find(index);
    if (found == next.indices.end()) throw index_not_found(index);
    const MappingPtr held = found->second.metadata->mapping;
    MappingPtr merged = held->merge(update);
    if (merged != held && merged->to_json().dump() != held->to_json().dump())
      next.edit(index).mapping = std::move(merged);
  });
  return after->indices.find(index)->second;
}

bool IndexService::await_active(std::span<const IndexEntry> indices, const ActiveShards& wanted) const {
  if (!std::ranges::all_of(shards_.await_open(indices), &Result<Done>::ok)) return false;
  const auto is_active = [&](const IndexEntry& given) {
    const ClusterStatePtr state = cluster_.state();
    const IndexEntry* index = state->same_index(*given.metadata);
    const std::size_t copies =
        active_copies_wanted(active_copies_asked(wanted.count, *given.metadata), *given.metadata);
    if (index == nullptr) return copies <= 1;
    return std::ranges::all_of(*index->placement, [&](const ShardPlacement& shard) {
      return copies == 0 || (!shard.blank && (copies == 1 || shard.active_count() >= copies));
    });
  };
  const this_job::Cancellable while_the_client_waits;
  const auto patience = cluster_.state()->can_grow() ? wanted.timeout : std::chrono::seconds(0);
  return cluster_.changes().wait_until([&] { return std::ranges::all_of(indices, is_active); },
                                       this_job::deadline_after(patience));
}

}  // namespace troupe
