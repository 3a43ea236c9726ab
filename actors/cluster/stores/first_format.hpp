#pragma once

// Reads metadata of format 1, which has all of an index in the entry `index/UUID`, and the placement of all its shards
// in `placement/UUID`.

#include <cstdint>
#include <string_view>

#include "actors/cluster/stores/entries.hpp"

namespace troupe {

/// What turns such entries into those of stored_state.hpp; nothing if there are none.
EntryChanges first_format_upgrade(const Entries& entries);

/// After its header, the file has the version, sized keys and values in turn, and a hash of all before it. Gives the
/// entries upgraded. Returns false if it is damaged.
bool read_first_format_file(std::string_view file, std::size_t header_size, std::uint64_t& version, Entries& entries);

}  // namespace troupe
