#include "actors/cluster/stores/stored_state.hpp"

#include "base/error.hpp"
#include "base/json_fields.hpp"

namespace troupe {
namespace {

IndexEntry restore_index(const Json& stored, const std::string* placement, const ClusterState& known) {
  JsonFields fields(stored, "index");
  const IndexEntry* old = known.same_index(fields.require("name").string(), fields.require("uuid").string());
  const bool unchanged = old != nullptr && old->metadata->version == fields.require("version").as_unsigned();
  IndexEntry index{unchanged ? old->metadata
                             : std::make_shared<const IndexMetadata>(IndexMetadata::from_stored(stored))};
  if (placement == nullptr) return index;
  index.placement = std::make_shared<const IndexPlacement>(placement_from_json(Json::parse(*placement)));
  if (old != nullptr && *old->placement == *index.placement) index.placement = old->placement;
  return index;
}

void restore_entry(std::string_view key, const Json& value, const MetadataStore::Contents& contents,
                   const ClusterState& known, ClusterState& state) {
  const std::string_view family = key.substr(0, key.find('/'));
  const std::string_view rest = key.substr(std::min(key.size(), family.size() + 1));
  if (family == "cluster") {
    JsonFields fields(value, "cluster");
    state.cluster_uuid = fields.require("uuid").string();
    state.persistent_settings = Settings::from_json(fields.require("settings"));
  } else if (family == "index") {
    const auto placement = contents.entries.find(fmt::format("placement/{}", rest));
    const IndexEntry index =
        restore_index(value, placement == contents.entries.end() ? nullptr : &placement->second, known);
    state.indices[index.metadata->name] = index;
  } else if (family == "transient") {
    state.transient_settings = Settings::from_json(value);
  } else if (family == "deleted") {
    state.tombstones.emplace(rest, value.string());
  } else if (family == "custom") {
    const std::size_t slash = rest.find('/');
    state.custom[std::string(rest.substr(0, slash))].emplace(rest.substr(slash + 1), value);
  } else if (family != "placement") {
    throw illegal_state("it is of an unknown kind");
  }
}

}  // namespace

ClusterState restore_state(const MetadataStore::Contents& contents, const ClusterState& known) {
  ClusterState state{.version = contents.version};
  for (const auto& [key, value] : contents.entries) {
    try {
      restore_entry(key, Json::parse(value), contents, known, state);
    } catch (const Error& error) {
      throw illegal_state("cannot read the metadata entry [{}]: {}", key, error.reason);
    }
  }
  return state;
}

MetadataStore::Changes state_changes(const ClusterState& before, const ClusterState& after) {
  MetadataStore::Changes changes;
  const auto put = [&](const std::string& key, const Json& value) {
    // A request within the limit on nesting can pass it here, and the node would then not start.
    Json::parse(*(changes[key] = value.dump()));
  };
  if (before.cluster_uuid != after.cluster_uuid || before.persistent_settings != after.persistent_settings) {
    put("cluster", Json::object({{"uuid", after.cluster_uuid}, {"settings", after.persistent_settings.to_json(true)}}));
  }
  if (before.transient_settings != after.transient_settings) put("transient", after.transient_settings.to_json(true));

  for (const auto& [name, index] : after.indices) {
    const IndexEntry* old = before.same_index(*index.metadata);
    if (index.placement && (old == nullptr || old->placement != index.placement)) {
      put("placement/" + index.metadata->uuid, placement_to_json(*index.placement));
    }
    if (old == nullptr || old->metadata != index.metadata)
      put("index/" + index.metadata->uuid, index.metadata->to_stored());
  }
  for (const auto& [uuid, name] : after.tombstones) {
    if (before.tombstones.contains(uuid)) continue;
    put("deleted/" + uuid, name);
    changes["index/" + uuid].reset();
    changes["placement/" + uuid].reset();
  }
  for (const auto& [uuid, name] : before.tombstones) {
    if (!after.tombstones.contains(uuid)) changes["deleted/" + uuid].reset();
  }

  for (const auto& [kind, definitions] : after.custom) {
    const ClusterState::Definitions& old = before.definitions(kind);
    for (const auto& [name, value] : definitions) {
      const auto held = old.find(name);
      if (held == old.end() || held->second != value) put(fmt::format("custom/{}/{}", kind, name), value);
    }
  }
  for (const auto& [kind, definitions] : before.custom) {
    for (const auto& [name, value] : definitions) {
      if (!after.definitions(kind).contains(name)) changes[fmt::format("custom/{}/{}", kind, name)].reset();
    }
  }
  return changes;
}

bool holds_placement(std::string_view key) { return key.starts_with("placement/"); }

bool lasts_only_with_others(std::string_view key) { return key == "transient" || holds_placement(key); }

}  // namespace troupe
