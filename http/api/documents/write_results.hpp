#pragma once

#include <string>

#include "actors/services/documents/bulk.hpp"

namespace troupe {

/// The HTTP status of an item that has been written.
int status_of(const BulkItem& item);

/// Renders the outcomes of writes. A bulk has thousands, so what is the same for an index is rendered once.
class WriteResults {
 public:
  /// Appends the members that describe a write that succeeded, without braces.
  void append_members(const BulkItem& item, std::string& out);
  /// Appends one of a `_bulk` response's `items`. `trace` is the request's `error_trace`.
  void append_bulk_item(const BulkItem& item, bool trace, std::string& out);

 private:
  void use_index(const IndexMetadata& index);

  const IndexMetadata* index_ = nullptr;
  std::string up_to_id_;
  std::string shards_;
};

}  // namespace troupe
