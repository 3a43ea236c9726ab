#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/cluster/stores/entries.hpp"
#include "actors/cluster/stores/etcd_gateway.hpp"

namespace troupe {

/// One atomic change of a cluster's cells, of any size, in transactions that an etcd with default flags takes.
/// etcd_image.hpp says how. Each of them compares the last commit, so none does harm if it is repeated or comes late.
struct EtcdCommit {
  /// Returns false if it finds that `base` is no longer the last commit. Throws a 503 if the outcome is unknown.
  bool send(EtcdGateway& gateway, const std::string& root) const;

  /// The last commit, by its version and its name, and its journal if that has yet to be folded in.
  std::uint64_t base_version = 0;
  std::string base;
  std::optional<EntryChanges> base_journal;

  std::uint64_t version = 0;
  EntryChanges cells;
};

}  // namespace troupe
