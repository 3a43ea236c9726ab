#include "actors/cluster/stores/entries.hpp"

#include "actors/cluster/state/map_pairs.hpp"
#include "base/bytes.hpp"

namespace troupe {

std::pair<std::string_view, std::string_view> split_key(std::string_view key) {
  const std::size_t slash = key.find('/');
  return {key.substr(0, slash), slash == std::string_view::npos ? std::string_view() : key.substr(slash + 1)};
}

void apply_changes(Entries& entries, EntryChanges changes) {
  while (!changes.empty()) {
    auto change = changes.extract(changes.begin());
    if (change.mapped()) {
      entries[std::move(change.key())] = std::move(*change.mapped());
    } else {
      entries.erase(change.key());
    }
  }
}

EntryChanges changes_between(const Entries& before, const Entries& after) {
  EntryChanges changes;
  for_each_key(before, after, [&](const std::string& key, const std::string* was, const std::string* is) {
    if (is == nullptr) {
      changes.emplace(key, std::nullopt);
    } else if (was == nullptr || *was != *is) {
      changes.emplace(key, *is);
    }
  });
  return changes;
}

void append_changes(std::string& out, const EntryChanges& changes) {
  for (const auto& [key, value] : changes) {
    append_sized(out, key);
    append_varint(out, value ? 1 : 0);
    if (value) append_sized(out, *value);
  }
}

EntryChanges read_changes(std::string_view bytes) {
  EntryChanges changes;
  for (ByteReader reader(bytes.data()); reader.position() < bytes.data() + bytes.size();) {
    std::optional<std::string>& value = changes[std::string(reader.sized())];
    if (reader.varint() != 0) value = reader.sized();
  }
  return changes;
}

}  // namespace troupe
