#pragma once

#include <functional>
#include <optional>
#include <string>

#include "actors/cluster/stores/etcd_lease.hpp"
#include "actors/cluster/stores/etcd_mirror.hpp"
#include "actors/cluster/stores/metadata_store.hpp"

namespace troupe {

/// A cluster's metadata and members in etcd.
class EtcdStore final : public MetadataStore {
 public:
  struct Contents {
    std::uint64_t version = 0;
    Entries entries;
    Members members;
  };

  explicit EtcdStore(const Settings& node_settings);
  ~EtcdStore() override { close(); }

  // Before it serves a node. These block.

  Contents read_all();
  /// Waits for the leases of such members to run out, as they do if they have been killed. Returns one that stays.
  std::optional<Member> outlasting_member(const std::function<bool(const Member&)>& is_such);
  /// After `read_all`: a commit that may go to any higher version.
  bool commit_as(std::uint64_t version, std::uint64_t next_version, const EntryChanges& changes);
  /// From here on it serves a node, whose disk it probes with that file.
  void serve(FileSystem& files, std::string probe_path);

  News take_news(Freshness freshness) override;
  void await_news(Deadline deadline) override;
  std::optional<std::uint64_t> commit(std::uint64_t version, const EntryChanges& changes) override;

  void join(const Member& self) override;
  bool has_lapsed() const override { return lease_->has_lapsed(); }
  bool disk_hangs() const override { return lease_->disk_hangs(); }
  void withdraw() override;
  bool is_away() const override { return gateway_.is_away(); }
  void close() override;

 private:
  /// One that the node has and that the mirror may lack.
  struct OwnCommit {
    std::uint64_t base_version = 0;
    EntryChanges changes;
  };

  void compact_history();

  EtcdGateway gateway_;
  std::string root_;
  Signal news_;
  std::uint64_t news_heard_ = 0;
  EtcdMirror mirror_;
  std::optional<OwnCommit> own_;
  std::optional<EtcdLease> lease_;
};

}  // namespace troupe
