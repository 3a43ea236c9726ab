#pragma once

#include <cstdint>
#include <string>

#include "base/json.hpp"

namespace troupe {

/// How far each shard has been copied. Without the file nothing is lost but time.
class ProgressFile {
 public:
  struct Mark {
    /// The source's sequence number, up to which the target has all.
    std::int64_t seq_no = -1;
    std::uint64_t documents = 0;
  };

  /// Reads it if it exists.
  explicit ProgressFile(std::string path);

  /// `shard` names it in the source and in the target, by the UUIDs of both indices.
  Mark of(const std::string& shard) const;
  /// Replaces the file.
  void set(const std::string& shard, Mark mark);

 private:
  std::string path_;
  Json marks_ = Json::object();
};

}  // namespace troupe
