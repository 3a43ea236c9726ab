#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/services/search/shard_choice.hpp"
#include "base/memory_account.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// Owns the reader contexts of a scroll or a point in time: they monitor it, and end when it does.
using SessionActor = caf::typed_actor<
    // See whether the keep-alive has run out.
    caf::reacts_to<WakeAtom>,
    // The session is closed.
    caf::reacts_to<CancelAtom>>;

/// A scroll or a point in time.
struct ReaderSession {
  std::string id;
  bool scroll = false;
  std::int64_t creation_millis = 0;
  std::chrono::nanoseconds keep_alive{};
  /// Each target's one copy is its reader context.
  ChosenShards shards;

  /// Where a scroll stands.
  struct Cursor {
    SearchRequestPtr request;
    SearchOptions options;
    /// Of the request that opened it, so that `request` counts for as long as it is kept.
    MemoryAccountPtr account;
    std::optional<Hit> after;
    SearchResult::Total total;
    float max_score = 0;
  } cursor;
};

/// The scrolls and points in time that a node has opened, by id. Thread-safe.
class ReaderSessions : public std::enable_shared_from_this<ReaderSessions> {
 public:
  /// Keeps a session from expiring while a search uses it. A new session ends with its lease unless it is `keep`t.
  class Lease {
   public:
    Lease(ReaderSessions& sessions, ReaderSession session, bool kept)
        : session(std::move(session)), sessions_(sessions), kept_(kept) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    /// Stores what has changed in `session`.
    void keep();

    ReaderSession session;

   private:
    ReaderSessions& sessions_;
    bool kept_;
  };

  ReaderSessions(Runtime& runtime, const ClusterView& cluster, const Peers& peers, const ShardRoutes& routes)
      : runtime_(runtime), cluster_(cluster), peers_(peers), routes_(routes) {}

  /// From a job: opens a reader context on each shard. Throws a 429 past the limit on their number.
  std::unique_ptr<Lease> open(bool scroll, ChosenShards shards, std::chrono::nanoseconds keep_alive);
  /// Throws a 404 if the session is gone, and a 400 if `id` never named one. `keep_alive` extends the session's.
  std::unique_ptr<Lease> use(bool scroll, const std::string& id, std::optional<std::chrono::nanoseconds> keep_alive);

  /// Returns the number of reader contexts that were closed.
  std::size_t close_if(const std::function<bool(const ReaderSession&)>& wanted);
  /// Closes all, and refuses new ones.
  void stop();
  std::vector<ReaderSession> list(bool scroll) const;
  /// Closes the session if its time has run out; otherwise returns how long to wait before asking again.
  std::optional<std::chrono::nanoseconds> expire(const std::string& id);
  /// Throws a 400 unless `id` has the form of a session's.
  static void check_id(bool scroll, std::string_view id);
  /// The id of the node that a session's id names; empty if it has no such form.
  static std::string owner_of(std::string_view id);

 private:
  struct Entry {
    ReaderSession session;
    SessionActor actor;
    std::chrono::steady_clock::time_point last_use;
    /// When the actor looks next.
    std::chrono::steady_clock::time_point next_look;
    std::size_t leases = 0;
  };

  void check_keep_alive(bool scroll, std::chrono::nanoseconds keep_alive) const;
  SessionActor admit(const ReaderSession& session);

  Runtime& runtime_;
  const ClusterView& cluster_;
  const Peers& peers_;
  const ShardRoutes& routes_;
  mutable Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace troupe
