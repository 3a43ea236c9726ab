#pragma once

#include <atomic>
#include <memory>

namespace troupe {

/// A value that is made when it is first wanted. Thread-safe. No lock is held while it is made, so that may yield: two
/// threads may both make it, and the first to finish is kept.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  /// Null if it has not been made.
  const T* made() const { return value_.load(std::memory_order_acquire); }

  template <class Make>
  const T& get(const Make& make) const {
    if (const T* const value = made()) return *value;
    std::unique_ptr<const T> own(new T(make()));  // NOLINT(modernize-make-unique): `T` need not be movable
    const T* earlier = nullptr;
    return value_.compare_exchange_strong(earlier, own.get()) ? *own.release() : *earlier;
  }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace troupe
