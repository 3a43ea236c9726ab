#pragma once

// Nobody charges memory by hand. The program's `operator new` marks each block with the account of the code that asked
// for it, and `operator delete` credits that account. `OverBudget` comes from `checkpoint()`, and from `operator new`
// itself for a block of over 8 MB.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "base/memory_budget.hpp"

namespace troupe {

/// What stops a request that holds more than the budget allows. It is no `Error`, so code that takes a failure for bad
/// input does not swallow it; `Error::current` makes it a 429.
class OverBudget : public std::bad_alloc {
 public:
  OverBudget(std::size_t wanted, std::size_t limit) : wanted(wanted), limit(limit) {}
  const char* what() const noexcept override { return "the memory budget of requests is used up"; }

  std::size_t wanted;
  std::size_t limit;
};

/// All that has been allocated for one request and not freed, on whichever threads. What outlives the account, such as
/// an entry of a cache, stops counting then. Thread-safe.
///
/// A request is refused once it grows while the budget is passed. One that is small beside the budget may pass it by an
/// eighth, so that large ones do not shut it out.
class MemoryAccount {
 public:
  /// Throws a 429 if 65,535 accounts are open.
  explicit MemoryAccount(MemoryBudget& budget);
  MemoryAccount(const MemoryAccount&) = delete;
  MemoryAccount& operator=(const MemoryAccount&) = delete;
  ~MemoryAccount();

  /// It is never refused while it holds no more than this. Before it is used.
  void spare(std::size_t bytes) { spared_ = bytes; }
  /// But for the last few kilobytes of the code that runs now.
  std::size_t held() const;

 private:
  friend struct Spending;
  friend class ChargeTo;

  MemoryBudget& budget_;
  std::size_t spared_ = std::size_t{128} << 10;
  std::uint32_t tag_;
};

using MemoryAccountPtr = std::shared_ptr<MemoryAccount>;

/// How the allocations of a thread count. Each fiber has its own, which it takes along.
struct Spending {
  /// Makes `other` the calling thread's, and leaves in it what was.
  static void exchange(Spending& other);
  /// Null if they count for nobody.
  static const MemoryAccountPtr& account();
  /// Whether the calling code may be stopped by `OverBudget`.
  static bool is_refusable();
  /// The request has had an effect, so that a refusal would mislead: none comes until a new `Refusable` begins.
  static void commit();
  /// Throws `OverBudget` if that is due. `checkpoint` calls it.
  static void heed_budget();

  void add(std::int64_t bytes);
  void post();
  bool would_pass(std::size_t more) const;
  [[noreturn]] void refuse(std::size_t more) const;

  const MemoryAccountPtr* owner = nullptr;
  std::uint32_t tag = 0;
  /// Not yet in the account, which other threads share.
  std::int64_t unposted = 0;
  bool refusable = false;
  bool committed = false;
  /// It has grown while the budget was passed.
  bool passed = false;
};

/// While it exists, what the calling code allocates is charged to `account`, which may be null.
class ChargeTo {
 public:
  /// `besides` is charged too, for memory that does not come from `operator new`.
  explicit ChargeTo(MemoryAccountPtr account, bool refusable = true, std::size_t besides = 0);
  ChargeTo(const ChargeTo&) = delete;
  ChargeTo& operator=(const ChargeTo&) = delete;
  ~ChargeTo();

 private:
  MemoryAccountPtr account_;
  std::int64_t besides_;
  Spending outer_;
};

/// Says whether the calling code may be stopped by `OverBudget`; the innermost scope decides. Around one item of
/// several, it lets that item fail alone.
class Refusable {
 public:
  /// With true, it throws at once if the request has passed the budget and still does.
  explicit Refusable(bool refusable = true);
  Refusable(const Refusable&) = delete;
  Refusable& operator=(const Refusable&) = delete;
  ~Refusable();

 private:
  bool was_refusable_;
  bool was_committed_;
};

}  // namespace troupe
