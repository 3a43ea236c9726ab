#include "base/mutex.hpp"

namespace troupe {
namespace {

thread_local int held_mutexes = 0;

}  // namespace

// Not inlined, so that no caller keeps the thread-local's address across a fiber's move to another thread.

[[gnu::noinline]] void Mutex::lock() {
  // Its holder is about to let go, and to sleep and be woken takes hundreds of times as long.
  constexpr int most_tries = 100;
  for (int tries = 0; !mutex_.try_lock(); ++tries) {
    if (tries < most_tries) continue;
    mutex_.lock();
    break;
  }
  ++held_mutexes;
}

[[gnu::noinline]] void Mutex::unlock() {
  --held_mutexes;
  mutex_.unlock();
}

[[gnu::noinline]] bool Mutex::any_held() { return held_mutexes != 0; }

}  // namespace troupe
