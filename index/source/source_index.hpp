#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace troupe {

/// Finds the values at many paths of one source. The first few are searched for in the text; after that, the members
/// of the objects on the way are listed and sorted, once for all paths.
class SourceIndex {
 public:
  /// `source` is a valid JSON object, and must outlive this.
  explicit SourceIndex(std::string_view source);
  ~SourceIndex();

  /// As `find_source_values`.
  void find(std::string_view path, std::vector<std::string_view>& out);

 private:
  class Level;

  std::string_view source_;
  std::size_t lookups_ = 0;
  std::unique_ptr<Level> root_;
};

}  // namespace troupe
