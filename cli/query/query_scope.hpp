#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cli/client/server_client.hpp"

namespace troupe {

/// What `troupe search` and `troupe top` have in common.
struct QueryOptions {
  ServerAddress server;
  std::string index;
  /// In the syntax of `query_string`; empty for all documents.
  std::string query;
  /// Each is empty, a length of time before now, or a date.
  std::string since;
  std::string until;
  std::string time_field;
  int size = 10;
  bool json = false;
};

/// The documents that a command is about, and the fields that they have. `options` must outlive it.
class QueryScope {
 public:
  explicit QueryScope(const QueryOptions& options);

  /// Throws, naming a likely field, if the index has no such field.
  const std::string& type_of(const std::string& field) const;
  /// The field to sort or rank by: for a text field, its `.keyword`.
  std::string sortable(const std::string& field) const;

  /// For each of `texts`, what a keyword field's normalizer makes of it in any of the indices.
  std::vector<std::set<std::string>> terms_of(const std::string& field, const std::vector<std::string>& texts) const;
  /// Runs `body` on the documents. Throws if the answer is partial.
  Json search(Json body) const;
  /// Why nothing was found, if the period may be the reason; else empty.
  std::string empty_period_hint() const;

 private:
  std::string find_time_field() const;

  const QueryOptions& options_;
  ServerClient client_;
  std::map<std::string, std::string> types_;
  /// Empty unless a period is given.
  std::string time_field_;
};

}  // namespace troupe
