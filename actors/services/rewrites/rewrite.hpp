#pragma once

// `_delete_by_query`, `_update_by_query` and `_reindex`: a scroll, and a bulk of writes for each of its pages.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "actors/runtime/throttle.hpp"
#include "actors/services/documents/bulk.hpp"
#include "actors/services/documents/validation.hpp"
#include "actors/services/rewrites/hit_source.hpp"
#include "actors/services/rewrites/remote_host.hpp"
#include "search/script/script.hpp"

namespace troupe {

/// What to do with each hit of a scroll.
struct Rewrite {
  enum class Kind { remove, update, reindex };

  /// Each holds a scroll and a page, so further slices wait for their turn.
  std::uint32_t slices_at_once() const { return std::min<std::uint32_t>(slices, 20); }

  /// Where `_reindex` writes.
  struct Destination {
    std::string index;
    WriteAction action = WriteAction::index;
    /// With an external type, a copy keeps the version of its original.
    VersionType version_type = VersionType::internal;
    /// None to keep each hit's; empty to discard it.
    std::optional<std::string> routing;
    bool require_alias = false;
    /// Also for `_update_by_query`. Empty for the index's default.
    std::string pipeline;
  };

  Kind kind = Kind::remove;
  /// What is scrolled through.
  Search source;
  /// Where, if not in this cluster. Of `source.shards`, only the names then count.
  std::optional<RemoteHost> remote;
  Destination destination;
  std::optional<Script> script;
  /// The most documents to process, not counting conflicts.
  std::optional<std::uint64_t> max_docs;
  /// How many scrolls share the work, and `max_docs` and the rate with it.
  std::uint32_t slices = 1;
  bool proceed_on_conflict = false;
  /// Whether to refresh the indices that were written, at the end.
  bool refresh = false;
  /// For all slices together.
  std::shared_ptr<Throttle> throttle = std::make_shared<Throttle>();
  std::chrono::nanoseconds keep_alive = std::chrono::minutes(5);
  WriteOptions writes;
};

}  // namespace troupe
