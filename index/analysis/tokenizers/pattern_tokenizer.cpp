#include "base/error.hpp"
#include "index/analysis/pattern_options.hpp"
#include "index/analysis/steps.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe::analysis {

Tokenizer pattern_tokenizer(const StepOptions& options) {
  const JavaRegex regex = pattern_of(options, "pattern", "\\W+");
  const std::int64_t wanted = options.settings.integer("group", -1);
  if (wanted > regex.group_count()) {
    throw illegal_argument("invalid group specified: pattern only has: {} capturing groups", regex.group_count());
  }
  // Without a group, the tokens are what lies between the matches.
  return {[regex, group = wanted < 0 ? -1 : static_cast<int>(wanted)](TokenStream& stream) {
    const auto add = [&](std::size_t start, std::size_t end) {
      if (start < end) stream.add(start, end);
    };
    std::size_t after_match = 0;
    for (RegexMatcher matches(regex, stream.text()); matches.next(); after_match = matches.end()) {
      group < 0 ? add(after_match, matches.start()) : add(matches.start(group), matches.end(group));
    }
    if (group < 0) add(after_match, stream.text().size());
  }};
}

}  // namespace troupe::analysis
