#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}
namespace caf {
class actor_system;
class actor_system_config;
}  // namespace caf

namespace troupe {

class MemoryBudget;
struct WorkFigures;

/// The threads of a node: one event loop for each core, on which both sockets and actors run, and pools for what
/// blocks.
class Runtime {
 public:
  /// Work that would hold up a loop. Each kind has threads of its own, so that a long merge delays no sync.
  enum class Pool {
    /// Short waits for the disk or the network: appending to and syncing logs, commits, metadata.
    disk,
    /// Building segments at a refresh.
    refresh,
    /// Merges.
    merge,
  };

  /// What an actor that has more mail waits with, once its handler has returned.
  enum class Turn { message, young_slice, mature_slice, old_slice };

  struct Options {
    /// 0 for as many as the process has cores.
    std::size_t loops = 0;
    /// How long a fiber runs before its actor reads its mail.
    std::chrono::nanoseconds slice = std::chrono::microseconds(200);
    /// No threads: CAF's test scheduler delivers messages when the test says so, and `run_on` runs its work at once.
    bool deterministic = false;
    /// For tests: any work is long enough to share, and a loop is always idle.
    bool always_shares = false;
    /// Loads further modules of CAF, such as its middleman.
    std::function<void(caf::actor_system_config&)> extension;
  };

  /// While one exists, work is under way that passes from loop to loop. A loop that runs out of it then looks for more
  /// for longer before it sleeps, because to wake it takes as long as a small search.
  class Standby {
   public:
    /// With `wake`, a loop that sleeps now begins to look too.
    Standby(Runtime& runtime, bool wake);
    Standby(const Standby&) = delete;
    Standby& operator=(const Standby&) = delete;
    ~Standby();

   private:
    Runtime& runtime_;
  };

  explicit Runtime(Options options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  /// Waits for all actors to quit, and for the pools to finish.
  ~Runtime();

  /// The runtime that `system` belongs to.
  static Runtime& of(caf::actor_system& system);
  caf::actor_system& system();
  std::chrono::nanoseconds slice() const;
  bool deterministic() const;
  /// For the accounts of all requests. It has no limit until it is given one.
  MemoryBudget& request_memory();

  std::size_t loop_count() const;
  /// Each is run by one thread, so its handlers need no strand.
  boost::asio::io_context& loop(std::size_t index);
  /// `work` must not throw; it answers by sending a message.
  void run_on(Pool pool, std::function<void()> work);
  WorkFigures figures(Pool pool) const;

  /// Whether a loop has nothing to do, and the calling one has nothing queued for it.
  bool has_idle_loop() const;
  /// Whether work that has run for `spent`, and has about `rest` to go, should be shared with a loop that is idle now.
  bool should_share(std::chrono::nanoseconds spent, std::chrono::nanoseconds rest) const;
  /// Called in a handler that goes on for a while: an idle loop is to take what the caller has queued.
  void wake_idle_loop();

  /// Called in a handler: the actor's next message is a slice of work, which others' messages may overtake.
  static void set_next_turn(Turn turn);

  /// Actors that exist now.
  std::size_t actor_count() const;
  /// Blocks until there are none.
  void await_actors();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace troupe
