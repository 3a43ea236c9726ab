#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/time/date_format.hpp"
#include "index/mapping/source_value.hpp"
#include "index/patterns/java_regex.hpp"

namespace troupe {

/// How a mapping defines the fields that documents bring: its dynamic templates and its detection of types.
class DynamicRules {
 public:
  /// `root` holds a mapping's `dynamic_templates`, `dynamic_date_formats`, `date_detection` and `numeric_detection`,
  /// if it has them. Throws a 400.
  explicit DynamicRules(const Json& root = {});

  /// The definition of a new field, whose `path` ends with its `name`, with this value, which is not null. An array
  /// counts as an object. With `templates_only`, the result is null unless a template applies.
  Json define(std::string_view path, std::string_view name, const SourceValue& value, bool templates_only) const;

 private:
  /// A template's `match`, `unmatch`, `path_match` or `path_unmatch`.
  struct Condition {
    bool holds(std::string_view path, std::string_view name) const;

    std::string glob;
    std::optional<JavaRegex> regex;
    bool whole_path = false;
    bool negated = false;
  };

  struct Template {
    Template(std::string_view name, const Json& definition);

    std::vector<Condition> conditions;
    /// Empty for any.
    std::string value_type;
    Json mapping;
  };

  /// The name that templates know a value's type by; for a date, also the format that read it.
  std::pair<std::string_view, const DateFormat*> detect(const SourceValue& value) const;

  std::vector<Template> templates_;
  /// Empty if dates are not detected.
  std::vector<DateFormat> date_formats_;
  bool numeric_detection_ = false;
};

}  // namespace troupe
