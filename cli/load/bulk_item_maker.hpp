#pragma once

#include <string>
#include <vector>

#include "base/hash_tables.hpp"
#include "cli/load/load_source.hpp"
#include "cli/schema/field_reading.hpp"

namespace troupe {

struct OutgoingItem {
  /// An action and its document, each with its line end.
  std::string lines;
  /// Empty if the server makes it.
  std::string id;
};

/// Turns one file's records into items of a bulk request. The arguments must outlive it.
class BulkItemMaker {
 public:
  /// `readings` follows the fields of the source's profile. A data stream takes only new documents.
  BulkItemMaker(const LoadSource& source, const std::vector<FieldReading>& readings, const LoadOptions& options,
                bool for_stream);

  /// Overwrites `item`. Throws a 400 that says why, if the record cannot be loaded as it is meant.
  void make(const InputRecord& record, OutgoingItem& item) const;

 private:
  void make_from_row(const InputRecord& row, OutgoingItem& item) const;
  void make_from_document(const InputRecord& record, OutgoingItem& item) const;
  void make_from_action(const InputRecord& record, OutgoingItem& item) const;
  void start_with_id(std::string_view id, OutgoingItem& item) const;
  void convert_values(Json& value, const std::string& path) const;

  const LoadSource& source_;
  const std::vector<FieldReading>& readings_;
  const LoadOptions& options_;
  std::string action_;
  /// The action's line for a document without an id.
  std::string bare_action_;
  /// For each column, `"name":`.
  std::vector<std::string> keys_;
  /// The fields of JSON documents that cannot go as they are.
  HashMap<std::string, const FieldReading*> converted_;
  std::size_t id_place_ = 0;
};

}  // namespace troupe
