#pragma once

// The API calls a backup a snapshot. In the code that word is taken: a `Snapshot` is what a search sees of a shard.

#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.hpp"
#include "base/json.hpp"

namespace troupe {

/// A file that a repository keeps under its content's hash and size.
struct BackupFile {
  std::uint64_t hash = 0;
  std::uint64_t size = 0;
  /// Whether this backup wrote it, and did not find it there.
  bool written = false;
  TROUPE_FIELDS(hash, size, written)
};

struct BackupSegment {
  std::uint64_t number = 0;
  BackupFile file;
  TROUPE_FIELDS(number, file)
};

/// The files of one commit.
struct BackupShard {
  std::string manifest;
  std::vector<BackupSegment> segments;
  TROUPE_FIELDS(manifest, segments)
};

struct BackupIndex {
  /// The stream that it is stored as a part of; empty for none.
  std::string data_stream() const {
    const Json* stream = metadata.find("data_stream");
    return stream != nullptr ? stream->string() : "";
  }

  std::string name;
  /// From `IndexMetadata::to_stored`.
  Json metadata;
  /// By shard number. They are empty until the backup has succeeded.
  std::vector<BackupShard> shards;
  TROUPE_FIELDS(name, metadata, shards)
};

/// All that a repository knows of one backup.
struct BackupRecord {
  enum class State { in_progress, success, failed };

  std::string name;
  std::string uuid;
  State state = State::in_progress;
  std::string failure;
  std::int64_t start_millis = 0;
  std::int64_t end_millis = 0;
  std::vector<BackupIndex> indices;
  /// Persistent settings, templates, stored scripts, pipelines and policies; null if they were left out.
  Json global_state;
  /// The user's own notes, or null.
  Json notes;
  TROUPE_FIELDS(name, uuid, state, failure, start_millis, end_millis, indices, global_state, notes)
};

}  // namespace troupe
