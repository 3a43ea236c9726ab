#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/mutex.hpp"
#include "base/settings.hpp"
#include "index/analysis/analysis_chain.hpp"
#include "index/analysis/analyzer.hpp"

namespace troupe {

struct MadeSteps;

/// The names that an index's settings define of a `kind`, such as "filter" or "analyzer"; and the settings of one.
std::set<std::string> defined_names(const Settings& index_settings, std::string_view kind);
Settings definition_of(const Settings& index_settings, std::string_view kind, std::string_view name);

/// Throws a 400 if a request defines a step with an option that would not have its effect. An index that holds such a
/// definition already still opens.
void check_requested_analysis(const Settings& index_settings);

/// Why an analyzer may not index documents: its lists could change under them. Empty if it may.
std::string objection_to_indexing(std::string_view name, const Analyzer& analyzer);

/// The analyzers and normalizers of an index: those that its settings define, and the built-in ones. Immutable;
/// thread-safe.
class AnalysisRegistry {
 public:
  /// Builds all that is defined below "index.analysis.". Throws a 400 if any of it is bad.
  explicit AnalysisRegistry(Settings index_settings = {});
  /// The same, but all who ask with the same analysis share one while any holds it. So long lists are compiled and held
  /// once for many indices, and not again when another setting changes.
  static std::shared_ptr<const AnalysisRegistry> shared(const Settings& index_settings);

  /// Null if there is none of that name. "default" is the standard analyzer unless the settings define it.
  AnalyzerPtr analyzer(std::string_view name) const;
  AnalyzerPtr normalizer(std::string_view name) const;
  bool defines_analyzer(std::string_view name) const { return analyzers_.contains(name); }
  std::vector<std::string> updateable_analyzers() const;

  /// Each step is a name, or an object that defines it. Without a tokenizer, this makes a normalizer.
  AnalysisChain assemble(const Json& tokenizer, const Json::Array& char_filters, const Json::Array& filters) const;

  /// `analyzer` and then `filters`, which `name` stands for. All the fields that ask for the same share it.
  AnalyzerPtr extended(const AnalyzerPtr& analyzer, std::string name, std::initializer_list<TokenFilter> filters) const;

 private:
  AnalyzerPtr define_analyzer(const std::string& name, Settings definition, bool normalizer, MadeSteps& made) const;
  AnalysisChain assemble(const Json& tokenizer, const Json::Array& char_filters, const Json::Array& filters,
                         std::string_view owner, MadeSteps& made) const;

  Settings settings_;
  std::map<std::string, AnalyzerPtr, std::less<>> analyzers_;
  std::map<std::string, AnalyzerPtr, std::less<>> normalizers_;
  mutable Mutex mutex_;
  mutable std::map<std::pair<AnalyzerPtr, std::string>, AnalyzerPtr> extended_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
