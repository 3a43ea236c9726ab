#pragma once

#include <string>
#include <string_view>

#include "actors/services/documents/bulk.hpp"
#include "actors/services/ingest/ingest_document.hpp"

namespace troupe {

/// Throws a 400 unless the source is a JSON object.
Json parse_ingested(std::string_view source);

/// A write as pipelines see it: its source, with its index, id, routing and condition as further fields.
class IngestedWrite {
 public:
  IngestedWrite(ingest::Session& session, const BulkItem& item, Json source);

  /// Does nothing for an empty id, or once the document is dropped.
  void run(std::string_view pipeline);
  /// The same, and throws if the pipeline changes the index.
  void run_final(std::string_view pipeline);

  bool dropped() const { return document_.dropped; }
  /// Throws if a pipeline has left none.
  const std::string& index() const;
  Json source() &&;
  /// Gives the item all that the pipelines have made of it, in text that `texts` keeps. Throws if that is invalid.
  void apply_to(BulkItem& item, Bulk& texts) const;

 private:
  std::string source_text(std::size_t size_before) const;
  WriteCondition condition_for(const BulkItem& item) const;

  ingest::IngestDocument document_;
};

/// OpenSearch's `_version` of a write that gives none.
inline std::int64_t unversioned(const BulkItem& item) { return item.action == WriteAction::create ? -4 : -3; }

}  // namespace troupe
