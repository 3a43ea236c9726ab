#include "actors/cluster/state/cluster_state.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>

#include "actors/cluster/state/data_streams.hpp"
#include "actors/cluster/state/map_pairs.hpp"
#include "actors/net/transport_settings.hpp"
#include "base/error.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

void check_alias(const ClusterState& state, const std::string& name, const std::vector<std::string>& indices) {
  if (state.indices.contains(name)) throw invalid_alias_name(name, "an index exists with the same name as the alias");
  std::vector<std::string> writable;
  std::size_t hidden = 0;
  for (const std::string& index : indices) {
    const Alias& alias = state.indices.at(index).metadata->aliases.at(name);
    if (alias.is_write_index == true) writable.push_back(index);
    if (alias.is_hidden == true) ++hidden;
  }
  if (writable.size() > 1) {
    throw illegal_argument("alias [{}] has more than one write index [{}]", name, absl::StrJoin(writable, ","));
  }
  if (hidden > 0 && hidden < indices.size()) {
    throw illegal_argument("alias [{}] must have the same is_hidden setting on all indices", name);
  }
}

}  // namespace

IndexMetadata& ClusterState::edit(std::string_view index) {
  const auto found = indices.find(index);
  if (found == indices.end()) throw index_not_found(index);
  checkpoint();
  const auto copy = std::make_shared<IndexMetadata>(*found->second.metadata);
  ++copy->version;
  found->second.metadata = copy;
  return *copy;
}

const ClusterState::Definitions& ClusterState::definitions(const std::string& kind) const {
  static const Definitions none;
  const auto found = custom.find(kind);
  return found == custom.end() ? none : found->second;
}

const IndexEntry* ClusterState::same_index(const IndexMetadata& index) const {
  return same_index(index.name, index.uuid);
}

const IndexEntry* ClusterState::same_index(std::string_view name, std::string_view uuid) const {
  const auto found = indices.find(name);
  return found != indices.end() && found->second.metadata->uuid == uuid ? &found->second : nullptr;
}

const IndexEntry& ClusterState::require_index(std::string_view name, std::string_view uuid) const {
  const IndexEntry* index = same_index(name, uuid);
  if (index == nullptr) throw index_not_found(name);
  return *index;
}

const IndexEntry* ClusterState::open_index(std::string_view name) const {
  const auto found = indices.find(name);
  return found != indices.end() && !found->second.metadata->closed ? &found->second : nullptr;
}

std::vector<IndexEntry> ClusterState::all_indices() const {
  std::vector<IndexEntry> all;
  all.reserve(indices.size());
  for (const auto& [name, index] : indices) all.push_back(index);
  return all;
}

std::vector<std::string> ClusterState::member_ids() const {
  std::vector<std::string> ids;
  ids.reserve(members.size());
  for (const auto& [id, member] : members) ids.push_back(id);
  return ids;
}

std::vector<std::string> ClusterState::members_but(const std::string& node) const {
  std::vector<std::string> ids = member_ids();
  std::erase(ids, node);
  return ids;
}

bool ClusterState::can_grow() const { return admits_other_nodes(settings); }

std::string ClusterState::cluster_name() const { return settings.text("cluster.name").value_or("troupe"); }

bool ClusterState::has_name(std::string_view name) const {
  return indices.contains(name) || aliases.contains(name) || data_streams.contains(name);
}

void ClusterState::derive(const Settings& node_settings) {
  aliases.clear();
  data_streams.clear();
  derive(node_settings, {});
}

void ClusterState::derive(const Settings& node_settings, const ClusterState& before) {
  settings = transient_settings;
  settings.values.insert(persistent_settings.values.begin(), persistent_settings.values.end());
  settings.values.insert(node_settings.values.begin(), node_settings.values.end());

  static const Aliases none;
  std::vector<std::string> touched;
  for_each_changed_index(before, *this, [&](const IndexEntry* was, const IndexEntry* is) {
    if (was != nullptr && is != nullptr && was->metadata == is->metadata) return;
    const std::string& index = (is != nullptr ? is : was)->metadata->name;
    if (was == nullptr) push_paced(touched, index);
    if (was != nullptr) unlist_backing_index(*this, *was->metadata);
    if (is != nullptr && !is->metadata->data_stream.empty()) {
      list_backing_index(*this, *is->metadata);
      push_paced(touched, is->metadata->data_stream);
    }
    const auto relist = [&](const std::string& alias, const Alias* old, const Alias* now) {
      if (old != nullptr && now != nullptr && old->is_write_index == now->is_write_index &&
          old->is_hidden == now->is_hidden)
        return;
      std::vector<std::string>& members = aliases[alias];
      auto place = std::ranges::lower_bound(members, index);
      if (place != members.end() && *place == index) place = members.erase(place);
      if (now != nullptr) members.insert(place, index);
      if (members.empty()) aliases.erase(alias);
      push_paced(touched, alias);
    };
    for_each_key(was != nullptr ? was->metadata->aliases : none, is != nullptr ? is->metadata->aliases : none, relist);
  });
  sort_paced(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  for (const std::string& name : touched) {
    checkpoint();
    if (data_streams.contains(name) && (indices.contains(name) || aliases.contains(name)))
      throw illegal_argument("[{}] cannot be the name of both a data stream and an index or an alias", name);
    if (const auto alias = aliases.find(name); alias != aliases.end()) check_alias(*this, name, alias->second);
  }
}

void for_each_changed_index(const ClusterState& before, const ClusterState& after,
                            const std::function<void(const IndexEntry*, const IndexEntry*)>& visit) {
  for_each_key(before.indices, after.indices, [&](const std::string&, const IndexEntry* was, const IndexEntry* is) {
    if (was == nullptr || is == nullptr || was->metadata != is->metadata || was->placement != is->placement)
      visit(was, is);
  });
}

}  // namespace troupe
