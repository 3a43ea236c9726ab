#include "actors/cluster/stores/first_format.hpp"

#include "actors/cluster/stores/stored_state.hpp"
#include "base/bytes.hpp"

namespace troupe {

EntryChanges first_format_upgrade(const Entries& entries) {
  constexpr std::string_view family = "index/";
  ClusterState state;
  EntryChanges changes;
  for (auto entry = entries.lower_bound(family); entry != entries.end() && entry->first.starts_with(family); ++entry) {
    try {
      IndexEntry index{std::make_shared<const IndexMetadata>(IndexMetadata::from_stored(Json::parse(entry->second)))};
      changes[entry->first].reset();
      if (const auto placed = entries.find("placement/" + index.metadata->uuid); placed != entries.end()) {
        const Json shards = Json::parse(placed->second);
        IndexPlacement placement;
        for (const Json& shard : shards.items()) placement.push_back(ShardPlacement::from_json(shard));
        index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
        changes[placed->first].reset();
      }
      state.indices[index.metadata->name] = index;
    } catch (const Error& error) {
      throw unreadable_entry(entry->first, error);
    }
  }
  changes.merge(state_changes({}, state));
  return changes;
}

bool read_first_format_file(std::string_view file, std::size_t header_size, std::uint64_t& version, Entries& entries) {
  constexpr std::size_t checksum_size = sizeof(std::uint64_t);
  if (file.size() < header_size + sizeof version + checksum_size) return false;
  file.remove_suffix(checksum_size);
  const char* const end = file.data() + file.size();
  if (hash_bytes(file) != load<std::uint64_t>(end)) return false;
  ByteReader reader(file.data() + header_size);
  version = reader.fixed<std::uint64_t>();
  while (reader.position() < end) {
    const std::string_view key = reader.sized();
    entries.emplace(key, reader.sized());
  }
  apply_changes(entries, first_format_upgrade(entries));
  return true;
}

}  // namespace troupe
