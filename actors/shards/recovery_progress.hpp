#pragma once

#include <cstdint>
#include <string>

#include "actors/shards/readers/shard_address.hpp"
#include "base/fields.hpp"

namespace troupe {

/// How a copy came to be started, or how far it has come.
struct RecoveryProgress {
  enum class Type { empty_store, existing_store, peer };
  enum class Stage { init, index, translog, done };

  ShardAddress shard;
  bool primary = false;
  Type type = Type::existing_store;
  Stage stage = Stage::init;
  /// The node of the primary, for `peer`.
  std::string source;
  std::int64_t start_millis = 0;
  /// 0 until it is done.
  std::int64_t stop_millis = 0;
  /// Of the files that it fetches.
  std::uint64_t files = 0;
  std::uint64_t files_recovered = 0;
  std::uint64_t bytes = 0;
  std::uint64_t bytes_recovered = 0;
  /// The writes that it has replayed from its own log, or been sent.
  std::uint64_t operations = 0;
  TROUPE_FIELDS(shard, primary, type, stage, source, start_millis, stop_millis, files, files_recovered, bytes,
                bytes_recovered, operations)
};

}  // namespace troupe
