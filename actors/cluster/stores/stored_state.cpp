#include "actors/cluster/stores/stored_state.hpp"

#include <utility>

#include "actors/cluster/state/map_pairs.hpp"
#include "actors/cluster/stores/stored_index.hpp"
#include "base/json_fields.hpp"

namespace troupe {
namespace {

constexpr std::string_view stored_format = "2";

/// Takes in one change after another, in the order of their keys.
class StateRestorer {
 public:
  explicit StateRestorer(ClusterState& state) : state_(state), era_(state.lineage.era()) {}

  void take(std::string_view key, const std::string* text) {
    const auto [family, rest] = split_key(key);
    if (index_ && (family != "indices" || split_key(rest).first != index_->name())) finish_index();
    try {
      const Json value = text != nullptr ? Json::parse(*text) : Json();
      take_entry(family, rest, text != nullptr ? &value : nullptr);
    } catch (const Error& error) {
      throw unreadable_entry(key, error);
    }
  }

  void finish() {
    if (index_) finish_index();
    if (writers_ || era_ != state_.lineage.era()) state_.lineage = Lineage(era_, std::move(writers()));
  }

 private:
  void take_entry(std::string_view family, std::string_view rest, const Json* value) {
    if (family == "indices") {
      const auto [name, part] = split_key(rest);
      if (!index_) index_.emplace(state_, std::string(name));
      index_->take(part, value);
    } else if (family == "cluster") {
      take_cluster(value);
    } else if (family == "transient") {
      state_.transient_settings = value != nullptr ? Settings::from_json(*value) : Settings();
    } else if (family == "deleted") {
      state_.tombstones.erase(std::string(rest));
      if (value != nullptr) state_.tombstones.emplace(rest, value->string());
    } else if (family == "custom") {
      take_definition(rest, value);
    } else if (family == "era") {
      era_ = value != nullptr ? value->as_unsigned() : 0;
    } else if (family == "writer") {
      const std::uint64_t writer = Json(rest).as_unsigned();
      writers().erase(writer);
      if (value != nullptr) writers().emplace(writer, value->as_unsigned());
    } else if (value != nullptr && family != "format") {
      throw illegal_state("it is of an unknown kind");
    } else if (value != nullptr && value->dump() != stored_format) {
      throw illegal_state("it names format {}, and this Troupe reads up to format {}", value->dump(), stored_format);
    }
  }

  void take_cluster(const Json* value) {
    state_.cluster_uuid.clear();
    state_.persistent_settings = {};
    if (value == nullptr) return;
    JsonFields fields(*value, "cluster");
    state_.cluster_uuid = fields.require("uuid").string();
    state_.persistent_settings = Settings::from_json(fields.require("settings"));
  }

  void take_definition(std::string_view path, const Json* value) {
    const auto [kind, name] = split_key(path);
    ClusterState::Definitions& definitions = state_.custom[std::string(kind)];
    definitions.erase(std::string(name));
    if (value != nullptr) definitions.emplace(name, *value);
  }

  void finish_index() {
    try {
      index_->finish();
    } catch (const Error& error) {
      throw unreadable_entry("indices/" + index_->name(), error);
    }
    index_.reset();
  }

  Lineage::Writers& writers() { return writers_ ? *writers_ : writers_.emplace(state_.lineage.writers()); }

  ClusterState& state_;
  std::optional<IndexRestorer> index_;
  std::uint64_t era_;
  std::optional<Lineage::Writers> writers_;
};

ClusterState restore_entries(std::uint64_t version, const Entries& entries,
                             bool (*is_wanted)(std::string_view family)) {
  ClusterState state{.version = version};
  StateRestorer restorer(state);
  for (const auto& [key, value] : entries) {
    if (is_wanted(split_key(key).first)) restorer.take(key, &value);
  }
  restorer.finish();
  return state;
}

template <class Map>
void add_map_changes(EntryChanges& changes, std::string_view prefix, const Map& before, const Map& after) {
  for_each_key(before, after, [&](const auto& name, const auto* was, const auto* is) {
    if (was != nullptr && is != nullptr && *was == *is) return;
    changes[fmt::format("{}/{}", prefix, name)] = is != nullptr ? std::optional(Json(*is).dump()) : std::nullopt;
  });
}

}  // namespace

void restore_changes(ClusterState& state, const EntryChanges& changes) {
  StateRestorer restorer(state);
  for (const auto& [key, value] : changes) restorer.take(key, value ? &*value : nullptr);
  restorer.finish();
}

ClusterState restore_state(std::uint64_t version, const Entries& entries) {
  return restore_entries(version, entries, [](std::string_view /*family*/) { return true; });
}

ClusterState restore_lineage(std::uint64_t version, const Entries& entries) {
  return restore_entries(version, entries, [](std::string_view family) {
    return family == "cluster" || family == "era" || family == "writer" || family == "format" || family == "custom";
  });
}

Error unreadable_entry(std::string_view key, const Error& why) {
  return illegal_state("cannot read the metadata entry [{}]: {}", key, why.reason);
}

EntryChanges state_changes(const ClusterState& before, const ClusterState& after) {
  EntryChanges changes = lineage_changes(before.lineage, after.lineage);
  if (before.cluster_uuid != after.cluster_uuid || before.persistent_settings != after.persistent_settings) {
    changes["cluster"] =
        Json::object({{"uuid", after.cluster_uuid}, {"settings", after.persistent_settings.to_json(true)}}).dump();
  }
  if (before.transient_settings != after.transient_settings)
    changes["transient"] = after.transient_settings.to_json(true).dump();
  for_each_changed_index(before, after,
                         [&](const IndexEntry* was, const IndexEntry* is) { add_index_changes(changes, was, is); });
  add_map_changes(changes, "deleted", before.tombstones, after.tombstones);
  for_each_key(before.custom, after.custom, [&](const std::string& kind, const auto* /*was*/, const auto* /*is*/) {
    add_map_changes(changes, "custom/" + kind, before.definitions(kind), after.definitions(kind));
  });
  return changes;
}

EntryChanges lineage_changes(const Lineage& before, const Lineage& after) {
  EntryChanges changes;
  if (before.era() != after.era()) changes["era"] = std::to_string(after.era());
  if (&before.writers() != &after.writers()) add_map_changes(changes, "writer", before.writers(), after.writers());
  return changes;
}

void check_readable(const EntryChanges& changes) {
  for (const auto& [key, value] : paced(changes, 8)) {
    // A snapshot holds an index as one value, in which its parts lie up to two levels down.
    if (value && !holds_placement(key)) Json::parse(key.starts_with("indices/") ? "[[" + *value + "]]" : *value);
  }
}

EntryChanges format_mark() { return {{"format", std::string(stored_format)}}; }

bool holds_placement(std::string_view key) {
  const auto [family, rest] = split_key(key);
  return family == "indices" && split_key(rest).second.starts_with("shard/");
}

bool holds_tombstone(std::string_view key) { return split_key(key).first == "deleted"; }

bool holds_settings(std::string_view key) {
  const auto [family, rest] = split_key(key);
  const std::string_view part = split_key(rest).second;
  return family == "cluster" || (family == "indices" && (part == "settings" || part == "head"));
}

bool lasts_only_with_others(std::string_view key) { return key == "transient" || holds_placement(key); }

}  // namespace troupe
