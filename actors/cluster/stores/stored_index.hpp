#pragma once

// One index as the entries below `indices/NAME/`, which stored_state.hpp lists.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/cluster/stores/entries.hpp"

namespace troupe {

/// The two are of one name. Either is null where there is no such index.
void add_index_changes(EntryChanges& changes, const IndexEntry* was, const IndexEntry* is);

/// Gathers the changed entries of one name, and then changes the state's index of that name, or adds or removes it.
class IndexRestorer {
 public:
  IndexRestorer(ClusterState& state, std::string name);

  const std::string& name() const { return name_; }
  /// `part` follows the name in the key. A null value removes it.
  void take(std::string_view part, const Json* value);
  void finish();

 private:
  IndexMetadata& edited();
  void take_head(const Json& value);

  ClusterState& state_;
  std::string name_;
  IndexEntry entry_;
  bool removed_ = false;
  std::shared_ptr<IndexMetadata> edited_;
  bool has_new_settings_ = false;
  std::optional<Json> mapping_;
  std::map<std::uint64_t, ShardPlacement> shards_;
};

}  // namespace troupe
