#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "actors/cluster/stores/etcd_gateway.hpp"
#include "actors/cluster/stores/etcd_image.hpp"
#include "actors/runtime/signal.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// Keeps an image of a cluster's keys in step with etcd, by a watch. Thread-safe.
class EtcdMirror {
 public:
  /// `root` ends with a slash. `changed` is notified whenever the image has changed.
  EtcdMirror(EtcdGateway& gateway, std::string root, Signal& changed);
  EtcdMirror(const EtcdMirror&) = delete;
  EtcdMirror& operator=(const EtcdMirror&) = delete;
  ~EtcdMirror();

  /// Before `follow`: reads all keys, unless the image is current.
  void load();
  /// Starts the watch, on a thread of its own.
  void follow();
  /// Lets the watch end soon.
  void stop() { stopping_ = true; }
  /// From a job: returns once the image has all that etcd held at the call. Throws a 503 if that takes too long.
  void confirm();

  /// Calls `use` with the image, which stands still meanwhile. It must not wait.
  template <class Use>
  auto with_image(const Use& use) {
    const Lock lock(mutex_);
    return use(image_);
  }

  /// A revision whose past no node is likely to need, once enough has been written since the last such.
  std::optional<std::int64_t> take_revision_to_compact();

 private:
  struct Reading {
    EtcdImage::Mark mark;
    std::int64_t revision = 0;
  };

  /// As of a revision, or with 0 of now.
  Reading read_mark(std::int64_t revision = 0);
  bool has_reached(const Reading& reading);
  std::int64_t revision();
  bool is_in_etcds_past();
  void load_all();
  void keep_watching();
  void watch();
  /// These return whether the watch is to go on.
  bool take_events(const Json& message);
  bool check_silence();

  EtcdGateway& gateway_;
  std::string root_;
  Signal& changed_;

  Mutex mutex_;
  EtcdImage image_ ABSL_GUARDED_BY(mutex_);
  /// The image's; 0 before the first load.
  std::int64_t revision_ ABSL_GUARDED_BY(mutex_) = 0;
  /// What history has grown by since `compactable_`.
  std::size_t written_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::int64_t compactable_ ABSL_GUARDED_BY(mutex_) = 0;

  /// The watch's own: when it last heard anything, and up to which revision silence is known to be right.
  std::chrono::steady_clock::time_point heard_at_;
  std::int64_t silent_until_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread watcher_;
};

}  // namespace troupe
