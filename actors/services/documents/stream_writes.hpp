#pragma once

#include "actors/services/documents/bulk.hpp"

namespace troupe {

/// For an item whose `target` is a backing index. A data stream only gains documents, and through its own name; its
/// indices' names serve to change or delete those that exist. Throws a 400 for any other write.
void check_stream_write(const BulkItem& item);

}  // namespace troupe
