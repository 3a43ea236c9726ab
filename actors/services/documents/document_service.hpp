#pragma once

#include <optional>
#include <string>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/documents/bulk.hpp"
#include "actors/shards/get_options.hpp"
#include "index/shard/stored_document.hpp"

namespace troupe {

class IndexService;
class IngestService;
class PrimaryWrites;
class ShardReads;

/// Which document to get.
struct DocumentName {
  /// An index, or an alias of one.
  std::string index;
  std::string id;
  std::string routing;
  /// If it has another, the get is a conflict.
  std::optional<std::int64_t> version;
};

struct FetchedDocument {
  IndexMetadataPtr index;
  /// With its whole source; none if there is none.
  std::optional<StoredDocument> document;
};

/// Writes and gets documents by their ids. For jobs.
class DocumentService {
 public:
  DocumentService(const ClusterView& cluster, const ShardReads& reads, IndexService& indices,
                  const IngestService& ingest, const PrimaryWrites& primaries)
      : cluster_(cluster), reads_(reads), indices_(indices), ingest_(ingest), primaries_(primaries) {}

  /// Once for a bulk. Runs pipelines, creates indices and maps new fields as needed, and returns when the writes that
  /// succeeded are durable. Throws, having written nothing, if an item is invalid. A cancel waits for it.
  void write(Bulk& bulk, const WriteOptions& options = {}) const;

  FetchedDocument get(const DocumentName& name, const GetOptions& options = {}) const;

 private:
  const ClusterView& cluster_;
  const ShardReads& reads_;
  IndexService& indices_;
  const IngestService& ingest_;
  const PrimaryWrites& primaries_;
};

}  // namespace troupe
