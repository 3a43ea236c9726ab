#include "base/memory_account.hpp"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <utility>

#ifdef TROUPE_SANITIZED
#include <sanitizer/asan_interface.h>
#endif

#include "base/error.hpp"
#include "base/mutex.hpp"

namespace troupe {
namespace {

/// A block ends with the tag of its account: the place of its ledger, and which of that ledger's accounts it is. 0 is
/// nobody's. A block that outlives its account meets the same tag again once in 65,536, and is then credited wrongly.
using Tag = std::uint32_t;
constexpr int place_bits = 16;
constexpr Tag place_mask = (Tag{1} << place_bits) - 1;

/// A thread posts to its account after this much, and an account tells the budget in steps of that much.
constexpr std::int64_t posting_step = 32 << 10;
constexpr std::int64_t budget_step = 16 << 10;
/// Libraries that are not safe under exceptions, such as RE2, allocate less at once.
constexpr std::size_t largest_unasked_block = std::size_t{8} << 20;

/// The balance of one account after another. A block may be freed at any time, so ledgers are never destroyed.
class alignas(64) Ledger {
 public:
  Tag open(MemoryBudget& budget, Tag place) {
    budget_ = &budget;
    return static_cast<Tag>(state_ >> balance_bits) << place_bits | place;
  }

  void close() {
    const std::uint64_t next = ((state_ >> balance_bits) + 1) << balance_bits;
    budget_.load()->adjust(-owed(state_.exchange(next)));
  }

  /// Does nothing if the account of `tag` is closed.
  void add(Tag tag, std::int64_t bytes) {
    std::uint64_t state = state_;
    while (state >> balance_bits == tag >> place_bits) {
      MemoryBudget* const budget = budget_;
      const std::uint64_t next = (state & ~balance_mask) | ((state + bytes) & balance_mask);
      if (!state_.compare_exchange_weak(state, next)) continue;
      if (const std::int64_t more = owed(next) - owed(state); more != 0) budget->adjust(more);
      return;
    }
  }

  std::size_t held() const { return balance(state_); }

 private:
  static constexpr int balance_bits = 48;
  static constexpr std::uint64_t balance_mask = (std::uint64_t{1} << balance_bits) - 1;

  /// One thread may free a block before another has posted it, so the bits are signed.
  static std::int64_t balance(std::uint64_t state) {
    return std::max<std::int64_t>(0, static_cast<std::int64_t>(state << (64 - balance_bits)) >> (64 - balance_bits));
  }
  static std::int64_t owed(std::uint64_t state) { return balance(state) / budget_step * budget_step; }

  /// Which account it is, and its balance.
  std::atomic<std::uint64_t> state_ = 0;
  std::atomic<MemoryBudget*> budget_ = nullptr;
};

constinit std::array<Ledger, place_mask + 1> ledgers;

Ledger& ledger_of(Tag tag) { return ledgers[tag & place_mask]; }

/// The places that no account has. The last one freed comes first, so that few pages are touched.
struct Vacancies {
  Mutex mutex;
  std::array<std::uint16_t, place_mask> freed ABSL_GUARDED_BY(mutex){};
  std::size_t freed_count ABSL_GUARDED_BY(mutex) = 0;
  Tag last_used ABSL_GUARDED_BY(mutex) = 0;
} vacancies;

Tag take_place() {
  const Lock lock(vacancies.mutex);
  if (vacancies.freed_count > 0) return vacancies.freed[--vacancies.freed_count];
  if (vacancies.last_used == place_mask) throw rejected("[{}] requests hold memory, which is the limit", place_mask);
  return ++vacancies.last_used;
}

// Only functions that are not inlined use it, so that no caller keeps its address while a fiber moves.
constinit thread_local Spending spending;

#ifdef TROUPE_SANITIZED
/// Keeps the tag out of bounds, so that a write just past an object is still reported.
void guard_tag(const void* tag, bool guarded) {
  guarded ? __asan_poison_memory_region(tag, sizeof(Tag)) : __asan_unpoison_memory_region(tag, sizeof(Tag));
}
#else
void guard_tag(const void* /*tag*/, bool /*guarded*/) {}
#endif

/// Null if the system has no memory.
inline void* try_allocate(std::size_t size, std::size_t alignment) {
  if (size > PTRDIFF_MAX) return nullptr;
  const std::size_t tagged = size + sizeof(Tag);
  void* const block =
      alignment == 0 ? std::malloc(tagged) : std::aligned_alloc(alignment, (tagged + alignment - 1) & -alignment);
  if (block == nullptr) return nullptr;
  const std::size_t bytes = malloc_usable_size(block);
  void* const tag = static_cast<char*>(block) + bytes - sizeof(Tag);
  std::memcpy(tag, &spending.tag, sizeof(Tag));
  guard_tag(tag, true);
  if (spending.tag != 0) spending.add(static_cast<std::int64_t>(bytes));
  return block;
}

[[gnu::noinline]] void* allocate_or_null(std::size_t size, std::size_t alignment) {
  return try_allocate(size, alignment);
}

[[gnu::noinline]] void* allocate(std::size_t size, std::size_t alignment) {
  if (size > largest_unasked_block && Spending::is_refusable() && std::uncaught_exceptions() == 0 &&
      spending.would_pass(size)) [[unlikely]] {
    spending.refuse(size);
  }
  for (;;) {
    if (void* const block = try_allocate(size, alignment)) [[likely]]
      return block;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

[[gnu::noinline]] void deallocate(void* block) {
  if (block == nullptr) return;
  const auto bytes = static_cast<std::int64_t>(malloc_usable_size(block));
  const void* const end = static_cast<char*>(block) + bytes - sizeof(Tag);
  guard_tag(end, false);
  Tag tag = 0;
  std::memcpy(&tag, end, sizeof tag);
  if (tag != 0) tag == spending.tag ? spending.add(-bytes) : ledger_of(tag).add(tag, -bytes);
  std::free(block);
}

}  // namespace

MemoryAccount::MemoryAccount(MemoryBudget& budget) : budget_(budget), tag_(take_place()) {
  tag_ = ledger_of(tag_).open(budget, tag_);
}

MemoryAccount::~MemoryAccount() {
  ledger_of(tag_).close();
  const Lock lock(vacancies.mutex);
  vacancies.freed[vacancies.freed_count++] = tag_ & place_mask;
}

std::size_t MemoryAccount::held() const { return ledger_of(tag_).held(); }

void Spending::add(std::int64_t bytes) {
  unposted += bytes;
  if (std::abs(unposted) >= posting_step) [[unlikely]]
    post();
}

void Spending::post() {
  if (unposted == 0) return;
  ledger_of(tag).add(tag, unposted);
  if (std::exchange(unposted, 0) > 0 && would_pass(0)) passed = true;
}

bool Spending::would_pass(std::size_t more) const {
  const MemoryAccount& account = **owner;
  const std::size_t limit = account.budget_.limit();
  if (more > limit) return more > account.spared_;
  const std::size_t held = account.held() + more;
  return held > account.spared_ && account.budget_.used() + more > limit + (held <= limit / 64 ? limit / 8 : 0);
}

void Spending::refuse(std::size_t more) const {
  MemoryBudget& budget = (*owner)->budget_;
  budget.note_refusal();
  // What made it pass may have been freed since.
  throw OverBudget(std::max(budget.used() + more, budget.limit() + 1), budget.limit());
}

[[gnu::noinline]] void Spending::exchange(Spending& other) {
  spending.post();
  std::swap(spending, other);
}

[[gnu::noinline]] const MemoryAccountPtr& Spending::account() {
  static const MemoryAccountPtr nobodys;
  return spending.owner != nullptr ? *spending.owner : nobodys;
}

[[gnu::noinline]] bool Spending::is_refusable() {
  return spending.tag != 0 && spending.refusable && !spending.committed;
}

[[gnu::noinline]] void Spending::commit() { spending.committed = true; }

[[gnu::noinline]] void Spending::heed_budget() {
  if (spending.passed && is_refusable()) [[unlikely]]
    spending.refuse(0);
}

[[gnu::noinline]] ChargeTo::ChargeTo(MemoryAccountPtr account, bool refusable, std::size_t besides)
    : account_(std::move(account)), besides_(account_ ? static_cast<std::int64_t>(besides) : 0), outer_(spending) {
  spending = account_ ? Spending{&account_, account_->tag_, besides_, refusable} : Spending();
}

[[gnu::noinline]] ChargeTo::~ChargeTo() {
  spending.unposted -= besides_;
  Spending::exchange(outer_);
}

[[gnu::noinline]] Refusable::Refusable(bool refusable)
    : was_refusable_(spending.refusable), was_committed_(spending.committed) {
  if (refusable && spending.passed && (spending.passed = spending.would_pass(0))) spending.refuse(0);
  spending.refusable = refusable;
  if (refusable) spending.committed = false;
}

[[gnu::noinline]] Refusable::~Refusable() {
  spending.refusable = was_refusable_;
  spending.committed |= was_committed_;
}

}  // namespace troupe

// These replace the standard library's, in the whole process.
// NOLINTBEGIN(misc-new-delete-overloads): the check does not pair sized and aligned forms.
void* operator new(std::size_t size) { return troupe::allocate(size, 0); }
void* operator new[](std::size_t size) { return troupe::allocate(size, 0); }
void* operator new(std::size_t size, std::align_val_t to) {
  return troupe::allocate(size, static_cast<std::size_t>(to));
}
void* operator new[](std::size_t size, std::align_val_t to) { return operator new(size, to); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return troupe::allocate_or_null(size, 0); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return troupe::allocate_or_null(size, 0); }
void* operator new(std::size_t size, std::align_val_t to, const std::nothrow_t&) noexcept {
  return troupe::allocate_or_null(size, static_cast<std::size_t>(to));
}
void* operator new[](std::size_t size, std::align_val_t to, const std::nothrow_t&) noexcept {
  return operator new(size, to, std::nothrow);
}
void operator delete(void* block) noexcept { troupe::deallocate(block); }
void operator delete[](void* block) noexcept { troupe::deallocate(block); }
void operator delete(void* block, std::size_t) noexcept { troupe::deallocate(block); }
void operator delete[](void* block, std::size_t) noexcept { troupe::deallocate(block); }
void operator delete(void* block, std::align_val_t) noexcept { troupe::deallocate(block); }
void operator delete[](void* block, std::align_val_t) noexcept { troupe::deallocate(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { troupe::deallocate(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { troupe::deallocate(block); }
void operator delete(void* block, const std::nothrow_t&) noexcept { troupe::deallocate(block); }
void operator delete[](void* block, const std::nothrow_t&) noexcept { troupe::deallocate(block); }
void operator delete(void* block, std::align_val_t, const std::nothrow_t&) noexcept { troupe::deallocate(block); }
void operator delete[](void* block, std::align_val_t, const std::nothrow_t&) noexcept { troupe::deallocate(block); }
// NOLINTEND(misc-new-delete-overloads)
