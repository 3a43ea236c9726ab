#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/file_system.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// How full a disk may get: a share that is used, or bytes that stay free.
struct Watermark {
  /// Reads "85%", "0.85" or "20gb". Throws a 400 that names `setting`.
  static Watermark parse(std::string_view text, std::string_view setting);

  std::int64_t least_free_bytes(std::int64_t disk_bytes) const;

  double used_share = 0;
  /// It never asks for more.
  std::int64_t free_bytes = INT64_MAX;
  bool is_default = false;
};

/// Decides what may be written to a node's disk, so that the headroom beyond the flood stage stays free for finishing
/// what has been accepted. Each decision measures the disk, and counts what accepted writes have yet to put on it, so
/// no writer outruns it. Thread-safe.
class DiskSpace {
 public:
  struct Status {
    /// Whether it refuses writes.
    bool flooded = false;
    std::int64_t headroom_bytes = 0;
    /// Batches of writes.
    std::uint64_t refusals = 0;
    TROUPE_FIELDS(flooded, headroom_bytes, refusals)
  };

  /// What one shard has accepted and not yet written. For one thread at a time.
  class Claim {
   public:
    explicit Claim(DiskSpace& space) : space_(space) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() { set(0, false); }

    /// Adds `bytes` if they leave half of the headroom, and the disk is not past the flood stage. That does not stop
    /// writes that another node has `accepted`: they come only until it hears of the flood.
    bool try_add(std::int64_t bytes, bool accepted);
    /// `stuck` says that the disk has refused the shard for want of room, whatever it reports, as under a quota.
    void set(std::int64_t bytes, bool stuck);

   private:
    DiskSpace& space_;
    std::int64_t bytes_ = 0;
    bool stuck_ = false;
  };

  DiskSpace(FileSystem& files, std::string path) : files_(files), path_(std::move(path)) {}

  /// With none, which is how it starts, there is room for anything.
  void set_flood_stage(std::optional<Watermark> mark);
  bool has_flood_stage() const;
  /// Set it before any other call. It is called, on any thread, when the disk becomes flooded and when that ends.
  std::function<void()> on_change;

  Status status();
  /// The bytes that are left before the flood stage; negative past it.
  std::int64_t room();
  /// The same, as last measured.
  std::int64_t last_room() const { return last_room_; }
  /// For work that can wait, such as a merge. Throws `disk_full`, naming `purpose`, unless there is that much `room`.
  void require(std::uint64_t bytes, std::string_view purpose);
  /// The error for writes that `try_add` has turned down. The disk then counts as flooded until they would fit, so that
  /// smaller ones do not make it flap.
  Error refuse(std::int64_t bytes);

 private:
  void measure();
  std::int64_t headroom() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::int64_t measured_room() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  FileSystem& files_;
  const std::string path_;
  std::atomic<std::int64_t> last_room_ = INT64_MAX;

  mutable Mutex mutex_;
  std::optional<Watermark> flood_stage_ ABSL_GUARDED_BY(mutex_);
  Capacity capacity_ ABSL_GUARDED_BY(mutex_);
  std::int64_t claimed_ ABSL_GUARDED_BY(mutex_) = 0;
  std::int64_t stuck_shards_ ABSL_GUARDED_BY(mutex_) = 0;
  /// The room that ends a flood.
  std::int64_t wanted_room_ ABSL_GUARDED_BY(mutex_) = 0;
  Status status_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
