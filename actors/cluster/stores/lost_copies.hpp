#pragma once

#include "actors/cluster/stores/data_folder.hpp"

namespace troupe {

/// Takes this node's copies whose files are gone out of their in-sync sets, unless one is the last there. Blocks.
///
/// It must precede the node's joining. Appointing a primary makes it the only in-sync copy, so after a restart of the
/// whole cluster a copy without files could otherwise displace those that have them.
void give_up_lost_copies(MetadataStore& store, const DataFolder& folder);

}  // namespace troupe
