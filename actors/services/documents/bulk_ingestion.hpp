#pragma once

// Which ingest pipelines a write goes through, and what becomes of it there. For jobs.

#include "actors/services/documents/bulk.hpp"
#include "actors/services/documents/document_update.hpp"

namespace troupe {

class IngestService;

/// Takes each item through its own pipeline or its index's default, and then through the final pipeline of the index
/// that it names by then. An item is changed, dropped, or given an error; nothing is written or created.
void ingest_bulk(const IngestService& ingest, Bulk& bulk);

/// Takes the document that an update has come to through the pipelines of `index`. If they drop it, nothing changes.
/// Throws if they fail.
void ingest_change(const IngestService& ingest, const IndexMetadata& index, const BulkItem& item,
                   DocumentUpdate::Change& change);

}  // namespace troupe
