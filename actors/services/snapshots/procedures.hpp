#pragma once

#include <cstdint>
#include <string>

#include "actors/net/procedure.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "index/backup/repository.hpp"

namespace troupe {

/// The repository need not be registered yet.
struct VerifyRepository {
  std::string name;
  Json definition;
  /// Within the repository's folder.
  std::string probe;
  TROUPE_FIELDS(name, definition, probe)
};

struct StoreShard {
  std::string repository;
  std::string backup;
  ShardAddress shard;
  TROUPE_FIELDS(repository, backup, shard)
};

struct StoredShard {
  BackupShard shard;
  /// Of a state whose mapping has the fields of the shard's documents.
  std::uint64_t state_version = 0;
  TROUPE_FIELDS(shard, state_version)
};

namespace procedures {

/// Fail unless you can use this repository.
inline constexpr Procedure<VerifyRepository, Done> verify_repository{"backup/verify", deadlines::prompt};
/// To a primary: copy the segments that the repository lacks.
inline constexpr Procedure<StoreShard, StoredShard> store_shard{"backup/store_shard", deadlines::lengthy};

}  // namespace procedures

}  // namespace troupe
