#pragma once

// What a primary tells the other copies. An order may be lost, come late or overtake another; none of that does harm.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/shard/visibility.hpp"
#include "index/shard/write_history.hpp"

namespace troupe {

/// The files of one of the primary's commits, whose checksums it has verified.
struct FileOffer {
  std::string node;
  /// Under which that node hands them out, until it withdraws the offer.
  std::uint64_t number = 0;
  std::map<std::string, std::uint64_t> sizes;
  std::int64_t max_seq_no = no_seq_no;
  TROUPE_FIELDS(node, number, sizes, max_seq_no)
};

/// Drop the writes that `history` lacks; or, if there are `files`, start from those.
struct FollowOrder {
  std::int64_t term = 0;
  WriteHistory history;
  std::optional<FileOffer> files;
  /// Drop nothing yet: if the copy has more than the primary, it is to lead instead.
  bool may_lead = false;
  TROUPE_FIELDS(term, history, files, may_lead)
};

/// The writes that the copy has then; none if it cannot be opened.
using FollowAnswer = std::optional<WriteHistory>;

/// Add the writes of this span, which may be empty, and reply once all up to its end are durable and this visible.
struct AppendOrder {
  std::int64_t term = 0;
  std::int64_t after_seq_no = no_seq_no;
  std::int64_t last_seq_no = no_seq_no;
  Visibility visibility = Visibility::later;
  TROUPE_FIELDS(term, after_seq_no, last_seq_no, visibility)
};

/// Consecutive writes as the log has them. The state machines do not look inside.
struct Excerpt {
  /// The record of the schema for all of them.
  std::shared_ptr<const std::string> schema;
  std::vector<std::shared_ptr<const std::string>> records;
  std::int64_t last_seq_no = no_seq_no;
};

}  // namespace troupe
