#pragma once

#include <functional>
#include <string>
#include <utility>

#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/runtime/signal.hpp"

namespace troupe::test {

/// What several nodes share, in the stead of etcd.
struct SharedContents {
  struct Contents {
    std::uint64_t version = 0;
    Entries entries;
    Members members;
  };

  void change(const std::function<void(Contents&)>& edit) {
    {
      const Lock lock(mutex);
      edit(contents);
    }
    changed.notify();
  }

  Contents read() {
    const Lock lock(mutex);
    return contents;
  }

  /// Returns whether the contents were at `version`.
  bool commit(std::uint64_t version, const EntryChanges& changes) {
    bool committed = false;
    change([&](Contents& held) {
      committed = held.version == version;
      if (!committed) return;
      ++held.version;
      apply_changes(held.entries, changes);
    });
    return committed;
  }

  Mutex mutex;
  Contents contents;
  Signal changed;
};

class SharedStore final : public MetadataStore {
 public:
  /// Stands between a node and its next commit, which `send` carries out, then or later.
  using Mishap = std::function<bool(std::function<bool()> send)>;

  explicit SharedStore(SharedContents& shared) : shared_(shared) {}

  News take_news(Freshness /*freshness*/) override {
    const SharedContents::Contents now = shared_.read();
    return {now.version, changes_between(std::exchange(told_, now.entries), now.entries), now.members};
  }

  void await_news(Deadline deadline) override {
    shared_.changed.wait_past(seen_, deadline);
    seen_ = shared_.changed.count();
  }

  std::optional<std::uint64_t> commit(std::uint64_t version, const EntryChanges& changes) override {
    const auto send = [this, version, changes] { return shared_.commit(version, changes); };
    if (!(mishap ? std::exchange(mishap, nullptr)(send) : send())) return std::nullopt;
    apply_changes(told_, changes);
    return version + 1;
  }

  void join(const Member& self) override {
    shared_.change([&](SharedContents::Contents& contents) { contents.members[id_ = self.id] = self; });
  }

  void withdraw() override {
    if (shared_.read().members.contains(id_))
      shared_.change([&](SharedContents::Contents& contents) { contents.members.erase(id_); });
  }

  Mishap mishap;

 private:
  SharedContents& shared_;
  std::string id_;
  Entries told_;
  std::uint64_t seen_ = 0;
};

}  // namespace troupe::test
