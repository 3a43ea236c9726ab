#include "index/patterns/regex_matcher.hpp"

#include <absl/strings/ascii.h>

#include "base/pacing.hpp"
#include "base/wtf8.hpp"

namespace troupe {

bool RegexMatcher::next() {
  std::size_t from = progress.end;
  if (progress.empty) {
    if (from == text_.size()) return false;
    wtf8::next(text_, from);
  }
  return note(machine_.search(from, progress.end));
}

bool RegexMatcher::note(bool matched) {
  progress = matched ? Progress{end(), start() == end()} : Progress{progress.end, false};
  return matched;
}

std::string RegexMatcher::expand(std::string_view replacement) {
  std::string out;
  const auto take = [&] {
    const char c = replacement[0];
    replacement.remove_prefix(1);
    return c;
  };
  machine_.spend(replacement.size());
  while (!replacement.empty()) {
    pace_at(replacement.size());
    const char c = take();
    if (c == '$') {
      const int group = take_group_reference(replacement);
      machine_.spend(end(group) - start(group));
      append_paced(out, text_.substr(start(group), end(group) - start(group)));
    } else {
      if (c == '\\' && replacement.empty()) throw illegal_argument("character to be escaped is missing");
      out += c == '\\' ? take() : c;
    }
  }
  return out;
}

int RegexMatcher::take_group_reference(std::string_view& rest) const {
  if (rest.empty()) throw illegal_argument("Illegal group reference: group index is missing");
  if (rest[0] == '{') {
    const std::string_view name(rest.begin() + 1, std::find_if_not(rest.begin() + 1, rest.end(), absl::ascii_isalnum));
    if (name.empty()) throw illegal_argument("named capturing group has 0 length name");
    rest.remove_prefix(1 + name.size());
    if (!rest.starts_with('}')) throw illegal_argument("named capturing group is missing trailing '}}'");
    rest.remove_prefix(1);
    const std::optional<int> group = outline_.group_named(name);
    if (!group) throw illegal_argument("No group with name {{{}}}", name);
    return *group;
  }
  if (!absl::ascii_isdigit(rest[0])) throw illegal_argument("Illegal group reference");
  // After the first, digits count as long as they name a group.
  int group = 0;
  do {
    group = group * 10 + (rest[0] - '0');
    rest.remove_prefix(1);
  } while (!rest.empty() && absl::ascii_isdigit(rest[0]) && group * 10 + (rest[0] - '0') <= outline_.group_count);
  if (group > outline_.group_count) throw index_out_of_bounds("No group {}", group);
  return group;
}

}  // namespace troupe
