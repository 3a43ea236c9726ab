#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "index/segment/document.hpp"

namespace troupe {

/// The last write of an id.
struct LastWrite {
  Stamp stamp;
  /// Whether it left a tombstone rather than a document.
  bool deleted = false;
  /// See `Segment::first_seq_no`. Each copy derives it from the order of the writes, so no log holds it.
  std::int64_t first_seq_no = 0;
};

/// What must hold of an id for a write to go ahead.
struct WriteCondition {
  enum class Kind : std::uint8_t {
    none,
    /// No document has the id.
    absent,
    /// The document has the sequence number `number` and this `primary_term`.
    unchanged,
    /// The id's version is below, or at most, `number`, which becomes its version.
    external,
    external_gte,
  };

  /// The version that the write gives; none if it conflicts. `last` is null for an id without a trace.
  std::optional<std::int64_t> next_version(const LastWrite* last) const;
  /// The 409 for a write that conflicts with `last`.
  Error conflict(std::string_view id, const LastWrite* last) const;
  bool operator==(const WriteCondition&) const = default;

  Kind kind = Kind::none;
  std::int64_t number = 0;
  std::int64_t primary_term = 0;
  TROUPE_FIELDS(kind, number, primary_term)
};

inline constexpr ErrorKind version_conflict{409, "version_conflict_engine_exception"};

}  // namespace troupe
