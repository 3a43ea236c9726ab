#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/file_system.hpp"
#include "index/segment/index_sort.hpp"
#include "index/segment/segment.hpp"
#include "index/source/source_rules.hpp"

namespace troupe {

class DiskSpace;

struct MergedSegment {
  /// Null if the merge was stopped or nothing was live; the caller then removes the file.
  std::shared_ptr<const Segment> segment;
  /// For each input, the new number of each of its documents; `no_more_docs` for one that was dropped.
  std::vector<std::vector<DocId>> new_docs;
};

struct MergeOptions {
  /// From this size of its inputs on, a merge takes the time to make the segment compact. Its sources then take much
  /// less room, and its numbers get an index.
  static constexpr std::uint64_t usual_compact_bytes = std::uint64_t{2} << 20;

  /// Sources lose what these do not keep.
  SourceRules rules;
  IndexSort sort;
  /// With it, the merge throws `disk_full` before it passes the flood stage.
  DiskSpace* spare = nullptr;
  std::uint64_t least_compact_bytes = usual_compact_bytes;
  /// Compact sources that take this much are copied. Fewer are compressed anew, with a dictionary that serves more.
  std::uint64_t least_copied_bytes = std::uint64_t{8} << 20;
};

/// Writes the live documents of `inputs` as one segment, without syncing it. It streams: memory is a few bytes for each
/// document and each keyword. It is work for a background thread, and ends soon after `stop` is set.
MergedSegment merge_segments(std::span<const SegmentView> inputs, FileSystem& files, const std::string& path,
                             const std::atomic<bool>& stop, const MergeOptions& options = {});

}  // namespace troupe
