#pragma once

// A page of a mapped file that the disk cannot read, or that another program has cut off, raises SIGBUS. Decoders trust
// their input, so nothing may stand in for the page, and C++ cannot throw from a load. The read is abandoned instead.

#include <absl/functional/function_ref.h>

#include <atomic>
#include <string>
#include <string_view>

namespace troupe {

/// Runs `read`. If that meets an unreadable page of a `WatchedMapping`, it ends there, and this throws `corrupt_index`.
///
/// The destructors of its frames are then skipped, and what they own leaks. So `read` holds no lock, and whatever must
/// be released belongs to the caller, who afterwards only destroys it. Guards nest, and `read` may reach checkpoints.
void guard_mapped_reads(absl::FunctionRef<void()> read);

/// Makes a mapped file known to the guards while it lives. Any other SIGBUS, and one outside a guard, goes to the
/// handler that was installed when the first of these was made.
class WatchedMapping {
 public:
  WatchedMapping(std::string_view bytes, std::string path);
  WatchedMapping(const WatchedMapping&) = delete;
  WatchedMapping& operator=(const WatchedMapping&) = delete;
  ~WatchedMapping();

  /// Throws `corrupt_index` once any read has met an unreadable page of it.
  void check_readable() const;

 private:
  friend class MappingWatch;

  std::string_view bytes_;
  std::string path_;
  std::atomic<bool> unreadable_ = false;
};

struct MappedReadGuard;
/// For whoever switches stacks, as guards belong to theirs: sets the thread's innermost guard, and returns the last.
MappedReadGuard* exchange_read_guard(MappedReadGuard* guard);

}  // namespace troupe
