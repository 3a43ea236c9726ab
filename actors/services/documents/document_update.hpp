#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/documents/validation.hpp"
#include "base/json.hpp"
#include "index/shard/stored_document.hpp"
#include "index/source/source_filter.hpp"
#include "search/script/script.hpp"

namespace troupe {

/// What `_update` does to one document.
struct DocumentUpdate {
  /// What an update comes to.
  struct Change {
    enum class Kind { write, remove, none };

    Kind kind = Kind::none;
    /// For `write`.
    std::string source;
  };

  /// Takes the members of an `_update` body; they win over what was set before, here and in `versioning`.
  void read_body(Json body, Versioning& versioning);
  /// Whether it creates a document that is missing.
  bool upserts() const { return doc_as_upsert || !upsert.is_null(); }
  /// `current` is null for a missing document, and only if it `upserts`. Throws if a script fails.
  Change apply(const ClusterState& state, std::string_view index, std::string_view id,
               const StoredDocument* current) const;

  /// Null where they are not given.
  Json doc;
  Json upsert;
  Json script;
  bool doc_as_upsert = false;
  bool scripted_upsert = false;
  bool detect_noop = true;
  /// Whether the document that it comes to goes through the index's pipelines, as with `_update`. Otherwise, as in a
  /// bulk, only the document that it would upsert does, before the update begins.
  bool ingests_result = false;
  std::int64_t retry_on_conflict = 0;
  /// What the response shows of the document.
  std::optional<SourceFilter> fetch;
  /// With `fetch`, the bulk leaves the document here, if there is one.
  std::string result_source;
};

/// A script that changes `ctx`; stored scripts come from `state`.
Script parse_update_script(const Json& json, const ClusterState& state);

}  // namespace troupe
