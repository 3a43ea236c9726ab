#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.hpp"
#include "index/analysis/analysis_chain.hpp"
#include "index/analysis/word_set.hpp"

namespace troupe {

/// The settings of an analyzer, a tokenizer or a filter. As in OpenSearch, one that means nothing is no error.
struct StepOptions {
  std::string text(std::string_view key, std::string_view otherwise = {}) const;
  bool flag(std::string_view key, bool otherwise = false) const { return settings.flag(key, otherwise); }
  /// Throws unless it lies between `least` and `most`.
  std::uint32_t count(std::string_view key, std::uint32_t otherwise, std::uint32_t least = 0,
                      std::uint32_t most = INT32_MAX) const;
  /// A list, a text with commas, or the lines of the file that is given in its place: see word_lists.hpp.
  std::vector<std::string> list(std::string_view key) const;
  /// The same, one by one. If `take` throws for a line of a file, the error names it.
  void each_item(std::string_view key, const std::function<void(std::string_view)>& take) const;
  bool has_list(std::string_view key) const { return settings.find(key) != nullptr || has_file(key); }
  bool has_file(std::string_view key) const;
  /// A list in which names such as `_english_` and `_none_` stand for their stop words.
  WordSet words(std::string_view key, std::string_view otherwise = "_none_", bool ignore_case = false) const;
  /// Throws if any of these is set: OpenSearch knows them, and Troupe does not.
  void refuse(std::initializer_list<std::string_view> keys) const;

  /// What the user calls the step.
  std::string name;
  Settings settings;
  /// For limits such as `index.max_ngram_diff`.
  const Settings& index_settings;
  /// For a token filter, the steps before it.
  const AnalysisChain* before = nullptr;
};

}  // namespace troupe
