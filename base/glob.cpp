#include "base/glob.hpp"

#include <algorithm>
#include <cstring>

#include "base/pacing.hpp"

namespace troupe {

bool glob_match(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  // Taking each literal part at its first occurrence leaves the most for the rest, so nothing is tried twice.
  while (true) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    pace_at(pattern.size());
    if (star == 0) continue;
    // Unlike `find`, `memmem` takes linear time.
    const void* found = text.empty() ? nullptr : memmem(text.data(), text.size(), pattern.data(), star);
    if (found == nullptr) return false;
    text.remove_prefix(static_cast<const char*>(found) - text.data() + star);
  }
}

std::vector<std::string> split_list(std::string_view list, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(separator, start), list.size());
    if (end > start) push_paced(parts, copy_paced(list.substr(start, end - start)));
    if (((end + 1) ^ start) >= piece_bytes) checkpoint();
    start = end + 1;
  }
  return parts;
}

}  // namespace troupe
