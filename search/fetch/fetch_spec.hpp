#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/source/source_filter.hpp"
#include "search/fetch/highlight/highlight_options.hpp"
#include "search/fetch/stored_fields.hpp"
#include "search/script/script.hpp"

namespace troupe {

/// An item of `fields` or `docvalue_fields`.
struct FieldPattern {
  /// The names of the mapping's fields that fit. A pattern without `*` is its own answer, mapped or not.
  std::vector<std::string> names(const Mapping& mapping) const;

  std::string pattern;
  std::optional<std::string> format;
};

struct ScriptField {
  std::string name;
  Script script;
  bool ignore_failure = false;
};

class FetchSpec {
 public:
  /// Whether hits show their id and routing.
  bool shows_metadata() const { return !stored_fields || !stored_fields->none(); }

  SourceFilter source;
  std::optional<StoredFields> stored_fields;
  std::vector<FieldPattern> docvalue_fields;
  std::vector<FieldPattern> source_fields;
  std::vector<ScriptField> script_fields;
  std::vector<HighlightField> highlight;
  bool version = false;
  bool seq_no = false;
  bool explain = false;
  bool named_query_scores = false;
  bool total_as_number = false;
};

}  // namespace troupe
