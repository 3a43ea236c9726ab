#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// A list of patterns for `glob_match`. A text is tried only on those whose part before the first `*` it starts with.
class GlobSet {
 public:
  explicit GlobSet(const std::vector<std::string>& patterns = {});

  bool empty() const { return entries_.empty(); }
  /// The place in the list of the last pattern that fits.
  std::optional<std::size_t> last_match(std::string_view text) const;
  bool matches(std::string_view text) const { return last_match(text).has_value(); }
  /// Whether a pattern fits some text that starts with `prefix`.
  bool reaches(std::string_view prefix) const;
  /// Whether some text fits both. On a fiber it reaches a checkpoint, however short the lists.
  bool overlaps(const GlobSet& other) const;

 private:
  struct Entry {
    std::string_view head() const { return std::string_view(pattern).substr(0, head_size); }

    std::string pattern;
    std::size_t head_size = 0;
    std::size_t place = 0;
  };

  /// Calls `visit` with each entry whose head `text` starts with.
  template <class Visit>
  void for_each_candidate(std::string_view text, const Visit& visit) const;

  /// Distinct, and sorted by head.
  std::vector<Entry> entries_;
};

}  // namespace troupe
