#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/file_system.hpp"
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

/// Writes the live documents of `inputs`, in their order, as one segment, without syncing it. It streams: memory is a
/// few bytes for each document and each keyword. It is work for a background thread, and ends soon after `stop` is set.
/// Sources lose what `rules` does not keep. With `spare`, it throws `disk_full` before it passes the flood stage.
MergedSegment merge_segments(std::span<const SegmentView> inputs, FileSystem& files, const std::string& path,
                             const std::atomic<bool>& stop, const SourceRules& rules = {}, DiskSpace* spare = nullptr);

}  // namespace troupe
