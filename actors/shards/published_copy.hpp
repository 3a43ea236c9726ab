#pragma once

#include "actors/shards/readers/reader_source.hpp"
#include "index/shard/segment_set.hpp"

namespace troupe {

/// What a shard's actor would answer to reads, so that they need not ask it. Immutable.
///
/// The actor takes it back before it handles anything that may change the copy, and shows it again afterwards. So
/// whoever has heard of a write or a refresh finds either none, or one that has its effect.
struct PublishedCopy {
  ReaderSource source;
  SegmentSetPtr searched;
  SegmentSetPtr sealed;
  /// Whether `sealed` has every write, and no buffer any.
  bool is_all_sealed = false;
};

}  // namespace troupe
