#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// The words of a list such as `_french_`, or of `_none_`. Throws a 400 for an unknown name.
std::vector<std::string> named_stop_words(std::string_view name);

/// A list as Lucene distributes it.
struct StopListFile {
  /// Such as "snowball/french_stop.txt".
  std::string_view path;
  std::string_view text;
};

/// The build defines it: see cmake/StopLists.cmake.
std::span<const StopListFile> stop_list_files();

}  // namespace troupe
