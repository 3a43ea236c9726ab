#include "base/mapped_reads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <functional>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/mutex.hpp"

namespace troupe {
namespace {

thread_local MappedReadGuard* innermost_guard = nullptr;

}  // namespace

struct MappedReadGuard {
  MappedReadGuard() : outer(exchange_read_guard(this)) {}
  MappedReadGuard(const MappedReadGuard&) = delete;
  MappedReadGuard& operator=(const MappedReadGuard&) = delete;
  ~MappedReadGuard() { exchange_read_guard(outer); }

  MappedReadGuard* outer;
  sigjmp_buf exit;
  const WatchedMapping* volatile failed = nullptr;
};

/// The process's mappings, and its handler of SIGBUS.
class MappingWatch {
 public:
  static MappingWatch& instance() {
    static auto* const watch = new MappingWatch;  // Never destroyed: files may be unmapped while the process ends.
    return *watch;
  }

  void add(WatchedMapping& mapping) {
    const Lock lock(mutex_);
    by_start_.emplace(mapping.bytes_.data(), &mapping);
  }

  void remove(const WatchedMapping& mapping) {
    const Lock lock(mutex_);
    by_start_.erase(mapping.bytes_.data());
  }

 private:
  MappingWatch() {
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    // Not blocked while it is handled, so a guard need not save the signal mask, which takes a system call.
    action.sa_flags = SA_SIGINFO | SA_NODEFER;
    sigaction(SIGBUS, &action, &previous_);
  }

  static void on_bus_error(int signal, siginfo_t* info, void* /*context*/) {
    const bool is_fault = info->si_code > 0;
    if (MappedReadGuard* const guard = innermost_guard; guard != nullptr && is_fault) {
      guard->failed = instance().mark_unreadable(static_cast<const char*>(info->si_addr));
      if (guard->failed != nullptr) siglongjmp(guard->exit, 1);
    }
    // A fault comes again by itself, with the stack that the other handler is to show. `raise` would lose the sender.
    sigaction(signal, &instance().previous_, nullptr);
    if (!is_fault) syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), signal, info);
  }

  /// The lock is safe in the handler: it runs on the thread that has read a mapping, which nobody does under the lock.
  const WatchedMapping* mark_unreadable(const char* address) {
    const Lock lock(mutex_);
    const auto found = by_start_.lower_bound(address);
    if (found == by_start_.end() || address >= found->first + found->second->bytes_.size()) return nullptr;
    found->second->unreadable_ = true;
    return found->second;
  }

  struct sigaction previous_ {};
  Mutex mutex_;
  std::map<const char*, WatchedMapping*, std::greater<>> by_start_ ABSL_GUARDED_BY(mutex_);
};

// Not inlined, so that no caller keeps the thread-local's address across a move to another thread.
[[gnu::noinline]] MappedReadGuard* exchange_read_guard(MappedReadGuard* guard) {
  asm volatile("");
  return std::exchange(innermost_guard, guard);
}

void guard_mapped_reads(absl::FunctionRef<void()> read) {
  MappedReadGuard guard;
  if (sigsetjmp(guard.exit, 0) == 0) return read();
  guard.failed->check_readable();
}

WatchedMapping::WatchedMapping(std::string_view bytes, std::string path) : bytes_(bytes), path_(std::move(path)) {
  MappingWatch::instance().add(*this);
}

WatchedMapping::~WatchedMapping() { MappingWatch::instance().remove(*this); }

void WatchedMapping::check_readable() const {
  if (unreadable_)
    throw corrupt_index("a page of [{}] cannot be read: the disk has failed, or the file was cut short", path_);
}

}  // namespace troupe
