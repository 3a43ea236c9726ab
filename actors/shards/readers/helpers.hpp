#pragma once

#include <caf/local_actor.hpp>
#include <optional>
#include <vector>

#include "actors/runtime/runtime.hpp"
#include "actors/shards/readers/protocols.hpp"
#include "search/phases/crew.hpp"

namespace troupe {

/// A query actor's helpers: an actor for each, which an idle loop runs.
class Helpers final : public SpareCores {
 public:
  /// `owner` is a `QueryActor`, and outlives this.
  Helpers(caf::local_actor& owner, SnapshotPtr snapshot, MemoryAccountPtr account);
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  /// Dismisses those that still work.
  ~Helpers() override;

  bool worth_asking(std::chrono::nanoseconds spent, std::chrono::nanoseconds rest) const override;
  std::size_t start(std::function<void()> work) override;
  void await(std::size_t helper) override;
  void dismiss(std::size_t helper) override;

  // For the owner's handlers.

  void interrupt();
  /// The owner then resumes its fiber, if that waits.
  void on_ended(HelpEnded& ended);

 private:
  struct Helper {
    /// Null once it has ended or was dismissed.
    HelperActor actor;
    std::optional<Error> error;
  };

  caf::local_actor& owner_;
  Runtime& runtime_;
  SnapshotPtr snapshot_;
  MemoryAccountPtr account_;
  std::vector<Helper> helpers_;
  bool interrupted_ = false;
};

}  // namespace troupe
