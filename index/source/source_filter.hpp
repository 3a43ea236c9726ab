#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/glob_set.hpp"
#include "base/json.hpp"

namespace troupe {

/// What is to stay of a source though a filter leaves it out.
class SparedPaths {
 public:
  /// All that is at the path.
  void add_value(std::string_view path);
  /// The objects at the path and on the way there, each in its place in any array, even if nothing is left in it.
  void add_objects(std::string_view path);

  bool has_value(std::string_view path) const;
  bool has_objects(std::string_view path) const { return objects_.contains(path); }

 private:
  std::set<std::string, std::less<>> values_;
  std::set<std::string, std::less<>> objects_;
};

/// Which parts of a document's `_source` a response shows. A pattern is a dotted path in which `*` stands for any
/// text; it also covers everything below that path.
struct SourceFilter {
  /// The value of a body's `_source`: a boolean, a pattern, a list of them, or {"includes": ..., "excludes": ...}.
  static SourceFilter parse(const Json& json);
  /// From the URL parameters `_source`, `_source_includes` and `_source_excludes`; none if none of them is given.
  static std::optional<SourceFilter> from_parameters(std::optional<std::string_view> source,
                                                     std::optional<std::string_view> includes,
                                                     std::optional<std::string_view> excludes);
  /// What `parse` takes back.
  Json to_json() const;

  /// Whether a source that is shown is shown whole.
  bool keeps_all() const { return includes.empty() && excludes.empty(); }
  /// The chosen parts of `source`, which is a valid JSON object. Values keep their spelling, and members their order.
  std::string apply(std::string_view source, const SparedPaths& spared = {}) const;

  /// Whether the response has a `_source` at all. `apply` does not look at it.
  bool enabled = true;
  /// Empty for everything.
  std::vector<std::string> includes;
  std::vector<std::string> excludes;
};

/// A `SourceFilter` that is ready for many sources.
class SourceSelector {
 public:
  explicit SourceSelector(const SourceFilter& filter = {}) : includes_(filter.includes), excludes_(filter.excludes) {}

  bool keeps_all() const { return includes_.empty() && excludes_.empty(); }
  /// As `SourceFilter::apply`.
  std::string apply(std::string_view source, const SparedPaths& spared = {}) const;

 private:
  GlobSet includes_;
  GlobSet excludes_;
};

}  // namespace troupe
