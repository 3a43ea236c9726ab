#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/metadata/index_metadata.hpp"

namespace troupe {

class Cluster;
class SearchService;

struct AliasAction {
  enum class Kind { add, remove, remove_index };

  Kind kind = Kind::add;
  /// With commas between.
  std::string indices;
  std::vector<std::string> names;
  Alias alias;
  std::optional<bool> must_exist;
};

/// For jobs.
class AliasService {
 public:
  AliasService(Cluster& cluster, SearchService& searches) : cluster_(cluster), searches_(searches) {}

  /// All of the actions happen, or none. Throws a 404 if there was nothing to do. There is at least one.
  void change(std::span<const AliasAction> actions);

 private:
  Cluster& cluster_;
  SearchService& searches_;
};

}  // namespace troupe
