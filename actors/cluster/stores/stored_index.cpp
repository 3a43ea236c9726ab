#include "actors/cluster/stores/stored_index.hpp"

#include <algorithm>
#include <utility>

#include "actors/cluster/state/map_pairs.hpp"
#include "base/json_fields.hpp"
#include "index/analysis/word_lists.hpp"

namespace troupe {
namespace {

void add_metadata_changes(EntryChanges& changes, const std::string& prefix, const IndexMetadata* was,
                          const IndexMetadata* is) {
  const auto add = [&](const char* part, const auto& to_json) {
    std::optional<std::string> text = is != nullptr ? std::optional(to_json(*is).dump()) : std::nullopt;
    if (was == nullptr || !text || to_json(*was).dump() != text) changes[prefix + part] = std::move(text);
  };
  add("head", [](const IndexMetadata& index) { return index.stored_head(); });
  add("settings", [](const IndexMetadata& index) { return without_word_lists(index.settings).to_json(true); });
  static const Settings unset;
  for_each_key((was != nullptr ? was->settings : unset).values, (is != nullptr ? is->settings : unset).values,
               [&](const std::string& name, const Json* old, const Json* now) {
                 if (!holds_word_list(name) || (old != nullptr && now != nullptr && *old == *now)) return;
                 changes[fmt::format("{}list/{}", prefix, name)] =
                     now != nullptr ? std::optional(now->dump()) : std::nullopt;
               });
  if (was == nullptr || is == nullptr || was->mapping != is->mapping)
    add("mapping", [](const IndexMetadata& index) { return index.mapping->to_json(); });

  static const Aliases none;
  for_each_key(was != nullptr ? was->aliases : none, is != nullptr ? is->aliases : none,
               [&](const std::string& name, const Alias* old, const Alias* now) {
                 if (old != nullptr && now != nullptr && *old == *now) return;
                 std::optional<std::string>& text = changes[fmt::format("{}alias/{}", prefix, name)];
                 if (now != nullptr) text = now->to_json().dump();
               });
}

void add_placement_changes(EntryChanges& changes, const std::string& prefix, const IndexPlacement& was,
                           const IndexPlacement& is) {
  for (std::size_t shard = 0; shard < std::max(was.size(), is.size()); ++shard) {
    if (shard < was.size() && shard < is.size() && was[shard] == is[shard]) continue;
    std::optional<std::string>& text = changes[fmt::format("{}shard/{}", prefix, shard)];
    if (shard < is.size()) text = is[shard].to_json().dump();
  }
}

}  // namespace

void add_index_changes(EntryChanges& changes, const IndexEntry* was, const IndexEntry* is) {
  const IndexEntry before = was != nullptr ? *was : IndexEntry();
  const IndexEntry after = is != nullptr ? *is : IndexEntry();
  const std::string prefix = fmt::format("indices/{}/", (is != nullptr ? after : before).metadata->name);
  if (before.metadata != after.metadata)
    add_metadata_changes(changes, prefix, before.metadata.get(), after.metadata.get());
  static const IndexPlacement none;
  if (before.placement != after.placement) {
    add_placement_changes(changes, prefix, before.placement ? *before.placement : none,
                          after.placement ? *after.placement : none);
  }
}

IndexRestorer::IndexRestorer(ClusterState& state, std::string name) : state_(state), name_(std::move(name)) {
  if (const auto found = state.indices.find(name_); found != state.indices.end()) entry_ = found->second;
}

IndexMetadata& IndexRestorer::edited() {
  if (!edited_) edited_ = std::make_shared<IndexMetadata>(entry_.metadata ? *entry_.metadata : IndexMetadata{name_});
  return *edited_;
}

void IndexRestorer::take(std::string_view part, const Json* value) {
  const auto [kind, name] = split_key(part);
  if (kind == "shard") {
    shards_[Json(name).as_unsigned()] = value != nullptr ? ShardPlacement::from_json(*value) : ShardPlacement();
  } else if (kind == "alias") {
    edited().aliases.erase(std::string(name));
    if (value != nullptr) edited().aliases.emplace(name, Alias::from_json(*value));
  } else if (kind == "list") {
    edited().settings.values.erase(std::string(name));
    if (value != nullptr) edited().settings.values.emplace(name, *value);
    has_new_settings_ = true;
  } else if (value == nullptr) {
    removed_ = removed_ || kind == "head";
  } else if (kind == "head") {
    take_head(*value);
  } else if (kind == "settings") {
    const Settings before = std::exchange(edited().settings, Settings::from_json(*value));
    inherit_word_lists(edited().settings, before);
    has_new_settings_ = true;
  } else if (kind == "mapping") {
    mapping_ = *value;
  } else {
    throw illegal_state("it is of an unknown kind");
  }
}

void IndexRestorer::take_head(const Json& value) {
  JsonFields fields(value, "index");
  edited().take_head(fields);
  fields.finish();
}

void IndexRestorer::finish() {
  if (removed_) {
    state_.indices.erase(name_);
    return;
  }
  if (!entry_.metadata && (!mapping_ || edited().uuid.empty())) throw illegal_state("its head or mapping is missing");
  // A mapping is compiled with the settings, which define its analyzers.
  if (mapping_ || has_new_settings_)
    edited().mapping = Mapping::parse(mapping_ ? *mapping_ : edited().mapping->to_json(), edited().settings);
  if (edited_) entry_.metadata = edited_;
  if (!shards_.empty()) {
    IndexPlacement placement = entry_.placement ? *entry_.placement : IndexPlacement();
    placement.resize(entry_.metadata->shard_count);
    for (auto& [number, shard] : shards_) {
      if (number < placement.size()) placement[number] = std::move(shard);
    }
    entry_.placement = std::make_shared<const IndexPlacement>(std::move(placement));
  }
  state_.indices[name_] = entry_;
}

}  // namespace troupe
