#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file_system.hpp"
#include "index/segment/document.hpp"
#include "index/segment/index_sort.hpp"
#include "index/segment/segment.hpp"

namespace troupe {

/// Turns documents into a segment. It is work for a background thread: nothing in it yields.
class SegmentBuilder {
 public:
  /// Creates the file. Documents are then added in the order of `sort`.
  SegmentBuilder(FileSystem& files, std::string path, const IndexSort& sort = {});
  /// Holds the segment in memory instead.
  explicit SegmentBuilder(std::string path, const IndexSort& sort = {});
  SegmentBuilder(const SegmentBuilder&) = delete;
  SegmentBuilder& operator=(const SegmentBuilder&) = delete;
  ~SegmentBuilder();

  /// Returns the root document's number. Ids may repeat. `document` is not needed afterwards.
  /// Without `first_seq_no`, the write of `stamp` created the document.
  DocId add(const Document& document, const Stamp& stamp, std::optional<std::int64_t> first_seq_no = std::nullopt);
  /// Completes the file, without syncing it, and opens it. At least one document was added.
  std::shared_ptr<const Segment> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace troupe
