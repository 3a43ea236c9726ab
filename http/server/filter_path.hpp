#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_writer.hpp"

namespace troupe {

/// Passes on what the filters of `filter_path` leave of valid JSON, either the including or the excluding ones. A
/// filter is a dotted path in which `*` stands for any part of a name and `**` for any number of names. Values stay as
/// they are written.
class PathFilter {
 public:
  PathFilter(std::span<const std::string> filters, bool including, JsonWriter::Sink sink);
  PathFilter(const PathFilter&) = delete;
  PathFilter& operator=(const PathFilter&) = delete;

  /// Each piece ends between two tokens.
  void write(std::string_view json);

 private:
  /// The names of a filter that have yet to match; none once it has matched.
  using Rest = std::span<const std::string>;
  using Rests = std::vector<Rest>;

  /// An object or an array that the filters reach into. It is written only once something in it is kept.
  struct Level {
    Rests filters;
    bool is_object = false;
    /// Of the member that is being read, quoted; empty before it.
    std::string key;
    bool has_kept = false;
  };

  static Rests filters_below(const Rests& filters, std::string_view quoted_key);
  void begin_value(std::string_view token);
  void end_level();
  /// Reads on in a value that is kept or dropped whole.
  void pass_whole(std::string_view& json);
  /// Writes all that has to stand before a value that is kept.
  void make_way();

  std::vector<std::vector<std::string>> paths_;
  bool including_;
  JsonWriter::Sink sink_;
  std::vector<Level> levels_;
  /// How many of `levels_` have been written.
  std::size_t written_ = 0;
  /// The open brackets of a value that goes whole, and whether it is kept.
  std::size_t whole_depth_ = 0;
  bool keeps_whole_ = false;
};

}  // namespace troupe
