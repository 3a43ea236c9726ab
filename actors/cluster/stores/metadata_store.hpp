#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "actors/cluster/stores/entries.hpp"
#include "actors/cluster/stores/metadata_log.hpp"
#include "actors/net/member.hpp"
#include "actors/runtime/job.hpp"

namespace troupe {

/// Keeps the cluster's metadata durably, as entries under one version, and lists the nodes that share it. Its calls
/// come from jobs, one at a time, unless they say otherwise. Where it cannot be reached they throw a 503.
class MetadataStore {
 public:
  struct News {
    /// 0 before the first commit.
    std::uint64_t version = 0;
    /// Since the last news, or this node's own commit after that. The first news has every entry.
    EntryChanges changes;
    /// All of them, and never older than the entries.
    Members members;
  };

  enum class Freshness {
    /// What has reached this node so far.
    heard,
    /// At least what the store held when the call began.
    confirmed,
  };

  virtual ~MetadataStore() = default;

  virtual News take_news(Freshness freshness) = 0;
  /// Returns when there may be news, when the node `has_lapsed`, or at the deadline. It may overlap the other calls.
  virtual void await_news(Deadline deadline) = 0;

  /// Follows confirmed news. If the store is still at their `version`, makes all the changes at once, durably, and
  /// returns its new version, which is the next one wherever another node has to hear of the change. Returns none if it
  /// finds the store past `version`. A request that had to be repeated may itself have put it there.
  virtual std::optional<std::uint64_t> commit(std::uint64_t version, const EntryChanges& changes) = 0;

  /// Lists this node among the members, until it withdraws, dies, or is out of reach for too long. The first call is
  /// not from a job.
  virtual void join(const Member& self) = 0;
  /// Whether the node is no longer listed, and is fit to `join` again.
  virtual bool has_lapsed() const { return false; }
  /// From anywhere, after `join`. Whether the node stays off the list until its disk answers.
  virtual bool disk_hangs() const { return false; }
  /// From anywhere. Takes the node off the list, if need be by letting its place run out.
  virtual void withdraw() {}
  /// From anywhere. Whether the last attempt to reach the store has failed.
  virtual bool is_away() const { return false; }
  /// The last call, and not from a job.
  virtual void close() {}
};

/// The store of a cluster of one. It does not write what `lasts_only_with_others`.
std::unique_ptr<MetadataStore> metadata_file(MetadataLog log);

}  // namespace troupe
