#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "actors/net/member.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Keeps the cluster's metadata durably, as values by key under one version. It asks no more than a transaction of
/// etcd gives. Its calls block, and come one at a time, but for `await_news`.
class MetadataStore {
 public:
  struct Contents {
    /// 0 before the first commit.
    std::uint64_t version = 0;
    std::map<std::string, std::string> entries;
    /// The nodes that share the store now.
    Members members;
  };

  /// No value removes the key.
  using Changes = std::map<std::string, std::optional<std::string>>;

  virtual ~MetadataStore() = default;

  /// The entries may be left out unless the store is past `known_version`.
  virtual Contents load(std::uint64_t known_version) = 0;
  /// If the store is at `version`, makes all the changes at once, durably, and returns its new version; otherwise none.
  /// That is the next one wherever another node has to hear of the change.
  virtual std::optional<std::uint64_t> commit(std::uint64_t version, const Changes& changes) = 0;

  /// Lists this node among the members, until it leaves or dies.
  virtual void join(const Member& self) = 0;
  virtual void leave() = 0;
  /// From a job: returns when others may have changed the contents.
  virtual void await_news() = 0;
};

/// The store of a cluster of one: a checksummed file, which each commit replaces. What `lasts_only_with_others` it
/// keeps in memory. Throws if the file is damaged or of a newer format.
std::unique_ptr<MetadataStore> open_metadata_file(FileSystem& files, std::string path);

}  // namespace troupe
