#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_tables.hpp"
#include "index/segment/segment.hpp"
#include "index/segment/sources/hole.hpp"

namespace troupe {

/// Replaces values in sources with holes. It knows no mapping: it guesses a column by the value's path, and a spelling
/// by its look, and makes a hole only where writing the column's value gives exactly the bytes that are there.
class HolePuncher {
 public:
  /// Replaces `entry` with that of `source`, which is empty or a JSON object. `doc` of `segment` has its columns.
  void punch(const Segment& segment, DocId doc, std::string_view source, std::string& entry);
  /// Those that the entries so far refer to.
  const std::vector<Hole>& holes() const { return holes_; }

 private:
  /// A path at which sources have had a member.
  struct Place {
    struct Candidate {
      const SegmentField* field = nullptr;
      std::string_view name;
    };

    std::string path;
    HashMap<std::string, std::unique_ptr<Place>> members;
    HashMap<const Segment*, Candidate> columns;
    /// The one that last fitted comes first, so that entries stay alike.
    std::vector<std::uint32_t> holes;
  };

  void walk(Place& object, std::string_view members, int depth);
  /// Null once there are too many.
  Place* member_of(Place& object, std::string_view key);
  const Place::Candidate& column_at(Place& place);
  void try_hole(Place& place, std::string_view value);
  /// How much of `text` the spelling of the value covers; 0 if it does not fit.
  std::size_t fit(const Spelling& spelling, const SegmentField& field, std::int64_t value, std::string_view text);
  void copy_text_up_to(const char* end);

  Place root_;
  std::size_t place_count_ = 0;
  std::vector<Hole> holes_;
  std::string spelled_;

  // For the current source.
  const Segment* segment_ = nullptr;
  DocId doc_ = 0;
  std::string* entry_ = nullptr;
  /// The entry stands for all before `done_`; the last value ended at `value_end_`.
  const char* done_ = nullptr;
  const char* value_end_ = nullptr;
};

}  // namespace troupe
