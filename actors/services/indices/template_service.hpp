#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/services/indices/templates.hpp"

namespace troupe {

class Cluster;
class SearchService;

/// A composable template that is only tried out.
struct TrialTemplate {
  /// None to try what is stored.
  std::optional<Template> added;
  /// Whether it is an error that one of its name exists.
  bool create = false;
};

/// What a composable template would give a new index.
struct TemplateSimulation {
  /// With the mapping as the index would show it.
  IndexDefinition definition;
  /// The outlines of the others that some of its names match too, by name.
  std::vector<std::pair<std::string, Template>> overlapping;
};

/// Stores templates of all three kinds, and tries them out. For jobs.
class TemplateService {
 public:
  TemplateService(Cluster& cluster, SearchService& searches) : cluster_(cluster), searches_(searches) {}

  /// With `create`, it replaces none.
  void put(const std::string& name, const Template& added, bool create = false);
  /// Throws a 404 if none fits, unless the pattern is `*`.
  void remove(Template::Kind kind, std::string_view pattern);

  /// Without a name, `trial` has a template.
  TemplateSimulation simulate_template(const std::optional<std::string>& name, const TrialTemplate& trial) const;
  /// None if no composable template applies to the index.
  std::optional<TemplateSimulation> simulate_index(const std::string& index, const TrialTemplate& trial) const;

 private:
  Cluster& cluster_;
  SearchService& searches_;
};

}  // namespace troupe
