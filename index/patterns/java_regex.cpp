#include "index/patterns/java_regex.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe {

int RegexFlag::parse(std::string_view names) {
  using Named = std::pair<std::string_view, int>;
  static constexpr auto known = std::to_array<Named>({{"UNIX_LINES", unix_lines},
                                                      {"CASE_INSENSITIVE", case_insensitive},
                                                      {"COMMENTS", comments},
                                                      {"MULTILINE", multiline},
                                                      {"LITERAL", literal},
                                                      {"DOTALL", dot_all},
                                                      {"UNICODE_CASE", unicode_case},
                                                      {"CANON_EQ", canonical_equivalence},
                                                      {"UNICODE_CHAR_CLASS", unicode_classes},
                                                      {"UNICODE_CHARACTER_CLASS", unicode_classes}});
  int flags = 0;
  for (std::string& name : split_list(names, '|')) {
    absl::AsciiStrToUpper(&name);
    const auto* flag = std::ranges::find(known, name, &Named::first);
    if (flag == known.end()) throw illegal_argument("Unknown regex flag [{}]", name);
    flags |= flag->second;
  }
  return flags;
}

JavaRegex::JavaRegex(std::string_view pattern, int flags) {
  const regex::Tree tree = regex::parse(pattern, flags);
  regex::Program program = regex::compile(tree);
  regex::add_shortcuts(program, tree.root);
  program_ = std::make_shared<const regex::Program>(std::move(program));
}

const std::string& JavaRegex::pattern() const { return program_->outline.pattern; }

int JavaRegex::flags() const { return program_->outline.flags; }

int JavaRegex::group_count() const { return program_->outline.group_count; }

std::optional<int> JavaRegex::group_named(std::string_view name) const { return program_->outline.group_named(name); }

bool JavaRegex::matches_whole(std::string_view text) const { return RegexMatcher(*this, text).match_whole(); }

}  // namespace troupe
