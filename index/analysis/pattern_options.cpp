#include "index/analysis/pattern_options.hpp"

#include "base/fiber.hpp"
#include "index/patterns/stored_patterns.hpp"

namespace troupe::analysis {

JavaRegex pattern_of(const StepOptions& options, std::string_view key, std::string_view otherwise) {
  const std::string pattern = options.text(key, otherwise);
  const int flags = key == "pattern" ? RegexFlag::parse(options.text("flags")) : 0;
  const bool in_index = !options.index_settings.values.empty();
  return in_index ? stored_regex(pattern, flags | RegexFlag::any_size) : JavaRegex(pattern, flags);
}

std::string replacement_of(const StepOptions& options) {
  std::string replacement = options.text("replacement");
  const std::size_t backslashes = replacement.size() - (replacement.find_last_not_of('\\') + 1);
  return backslashes % 2 == 0 ? replacement : replacement + '\\';
}

void check_new_patterns(const Settings& index_settings) {
  for (const auto& [key, value] : index_settings.values) {
    if (!key.starts_with("index.analysis.") || !value.is_string()) continue;
    const std::size_t name = key.rfind('.') + 1;
    if (key.ends_with(".pattern") || key.ends_with(".keywords_pattern")) {
      checkpoint();
      pattern_of({"", index_settings.below(key.substr(0, name)), Settings()}, key.substr(name));
    }
  }
}

}  // namespace troupe::analysis
