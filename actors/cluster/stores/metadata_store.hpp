#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "actors/cluster/state/placement.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Keeps the cluster's metadata durably, as values by key under one version. It asks no more than a transaction of
/// etcd gives. Its calls block, and come one at a time.
class MetadataStore {
 public:
  struct Contents {
    /// 0 before the first commit.
    std::uint64_t version = 0;
    std::map<std::string, std::string> entries;
    /// The nodes that share the store now; none for a file.
    Members members;
  };

  /// No value removes the key.
  using Changes = std::map<std::string, std::optional<std::string>>;

  virtual ~MetadataStore() = default;

  /// The entries may be left out unless the store is past `known_version`.
  virtual Contents load(std::uint64_t known_version) = 0;
  /// If the store is at `version`, makes all the changes at once, durably, and is then at `version + 1`. Returns
  /// whether it was.
  virtual bool commit(std::uint64_t version, const Changes& changes) = 0;
};

/// The store of a single node: one checksummed file, which each commit replaces. Throws if the file is damaged or of a
/// newer format.
std::unique_ptr<MetadataStore> open_metadata_file(FileSystem& files, std::string path);

}  // namespace troupe
