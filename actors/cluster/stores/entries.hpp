#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/paced_map.hpp"

namespace troupe {

/// What a store of metadata holds: values by key.
using Entries = std::map<std::string, std::string, std::less<>>;
/// No value removes the key.
using EntryChanges = PacedMap<std::optional<std::string>>;

/// What is before the first slash, and what is after it.
std::pair<std::string_view, std::string_view> split_key(std::string_view key);

void apply_changes(Entries& entries, EntryChanges changes);
EntryChanges changes_between(const Entries& before, const Entries& after);

void append_changes(std::string& out, const EntryChanges& changes);
/// Takes back what `append_changes` wrote. The bytes must have passed a checksum.
EntryChanges read_changes(std::string_view bytes);

}  // namespace troupe
