#pragma once

// The settings of the steps that take one of Java's patterns.

#include <string>
#include <string_view>

#include "index/analysis/step_options.hpp"
#include "index/patterns/java_regex.hpp"

namespace troupe::analysis {

/// The pattern under `key`, with the step's `flags` unless it is a `keywords_pattern`. Throws a 400.
JavaRegex pattern_of(const StepOptions& options, std::string_view key = "pattern", std::string_view otherwise = {});
/// The step's `replacement`. A backslash at its end stands for itself.
std::string replacement_of(const StepOptions& options);

/// Throws a 400 if the settings that a request gives an index hold a pattern that Java refuses. Steps themselves take
/// more: see `stored_regex`.
void check_new_patterns(const Settings& index_settings);

}  // namespace troupe::analysis
