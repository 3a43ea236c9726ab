#pragma once

#include <optional>
#include <string>

#include "base/file_system.hpp"
#include "search/script/script.hpp"

namespace troupe {

class Cluster;
class SearchService;

/// A document that is not stored, for a script to be tried on.
struct TrialDocument {
  /// Whose mapping applies.
  std::string index;
  Json source;
  /// Which gives `_score`; null for none.
  Json query;
};

/// Stores scripts, and tries them out. For jobs.
class ScriptService {
 public:
  ScriptService(FileSystem& files, Cluster& cluster, SearchService& searches)
      : files_(files), cluster_(cluster), searches_(searches) {}

  /// `script` has `lang` and `source`. Which variables it may use depends on its `use`, so without one it cannot be
  /// compiled yet.
  void put(const std::string& id, const Json& script, std::optional<ScriptUse> use);
  /// Throws a 404 if there is none.
  void remove(const std::string& id);

  /// Runs a filter or a score script, and returns what it gives.
  Json execute(const Script& script, ScriptUse use, const TrialDocument& trial) const;

 private:
  FileSystem& files_;
  Cluster& cluster_;
  SearchService& searches_;
};

}  // namespace troupe
