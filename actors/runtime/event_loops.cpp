#include "actors/runtime/event_loops.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <caf/execution_unit.hpp>
#include <caf/resumable.hpp>
#include <chrono>
#include <deque>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "actors/runtime/stack_log.hpp"
#include "actors/runtime/stall_watch.hpp"
#include "base/mutex.hpp"

namespace troupe {
namespace {

using std::chrono::steady_clock;
using Turn = Runtime::Turn;

/// How long actors may run before the sockets get a look.
constexpr std::chrono::microseconds poll_interval{100};
/// How long an idle loop looks for work before it sleeps. A reply from another core usually comes within this, and
/// waking a thread takes about as long.
constexpr std::chrono::microseconds spin_time{40};
/// So that no queue starves those below it.
constexpr unsigned most_messages_in_a_row = 64;
constexpr std::array slice_rota{Turn::young_slice, Turn::young_slice,  Turn::young_slice,
                                Turn::young_slice, Turn::mature_slice, Turn::old_slice};

thread_local Turn next_turn = Turn::message;

}  // namespace

void Runtime::set_next_turn(Turn turn) { next_turn = turn; }

class EventLoops::Loop final : public caf::execution_unit {
 public:
  explicit Loop(EventLoops& all) : execution_unit(&all.system()), all_(all) {}

  /// The loop that the calling thread runs, if any.
  static thread_local Loop* current;

  void start() {
    thread_ = std::thread([this] {
      pthread_setname_np(pthread_self(), "troupe-loop");
      provide_signal_stack();
      current = this;
      run();
    });
  }

  void stop() {
    context.stop();
    thread_.join();
  }

  void exec_later(caf::resumable* actor) override { all_.enqueue(actor); }

  void push(caf::resumable* actor, Turn turn) {
    const Lock lock(mutex_);
    queue_of(turn).push_back(actor);
    ++backlog_;
  }

  caf::resumable* pop() {
    if (backlog_ == 0) return nullptr;
    const Lock lock(mutex_);
    if (backlog_ == 0) return nullptr;
    Queue& chosen = next_queue();
    caf::resumable* actor = chosen.front();
    chosen.pop_front();
    --backlog_;
    return actor;
  }

  /// Returns whether the loop was asleep.
  bool wake() {
    if (!asleep_ || !asleep_.exchange(false)) return false;
    boost::asio::post(context, [] {});
    return true;
  }

  void expect_long_wait() { spins_ = false; }

  /// Lower is better for new work.
  std::size_t load() const { return backlog_ + (asleep_ ? 0 : 1); }

  boost::asio::io_context context{1};

 private:
  using Queue = std::deque<caf::resumable*>;

  Queue& queue_of(Turn turn) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return queues_[static_cast<std::size_t>(turn)]; }

  /// Needs a backlog. A queue that is empty when the rota comes to it leaves its turn to the youngest.
  Queue& next_queue() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    Queue& messages = queue_of(Turn::message);
    if (messages.size() == backlog_ || (!messages.empty() && ++messages_in_a_row_ <= most_messages_in_a_row)) {
      return messages;
    }
    messages_in_a_row_ = 0;
    Queue& due = queue_of(slice_rota[slices_run_++ % slice_rota.size()]);
    if (!due.empty()) return due;
    return *std::find_if(queues_.begin() + 1, queues_.end(), [](const Queue& queue) { return !queue.empty(); });
  }

  void run() {
    const auto keep_running = boost::asio::make_work_guard(context);
    StallWatch watch;
    auto last_poll = steady_clock::now();
    auto last_work = last_poll;
    while (!context.stopped()) {
      caf::resumable* actor = pop();
      const bool polled = actor == nullptr;
      const bool served = polled && poll(watch);
      if (polled && !served) actor = steal();
      if (actor != nullptr) resume(actor);
      watch.end_turn();

      const auto now = steady_clock::now();
      if (polled) last_poll = now;
      if (actor != nullptr || served) last_work = now;
      if (now - last_poll > poll_interval) {
        poll(watch);
        last_poll = now;
      } else if (now - last_work > spin_time || (!spins_ && now != last_work)) {
        sleep();
        watch.end_turn();
        last_work = last_poll = steady_clock::now();
      }
    }
  }

  /// Runs the handlers of sockets and timers that are ready, each as a turn. Returns whether there were any.
  bool poll(StallWatch& watch) {
    bool served = false;
    for (; context.poll_one() > 0; watch.end_turn()) served = true;
    return served;
  }

  void resume(caf::resumable* actor) {
    if (backlog_ > 0) wake_another();
    next_turn = Turn::message;
    // One message at a time, or an actor that sends itself slices would never give way.
    if (actor->resume(this, 1) == caf::resumable::resume_later) {
      push(actor, next_turn);
    } else {
      intrusive_ptr_release(actor);
    }
  }

  caf::resumable* steal() {
    for (const auto& other : all_.loops_) {
      if (other->backlog_ == 0) continue;
      if (caf::resumable* actor = other->pop()) return actor;
    }
    return nullptr;
  }

  void wake_another() {
    for (const auto& other : all_.loops_) {
      if (!other->wake()) continue;
      if (!spins_) other->spins_ = false;
      return;
    }
  }

  void sleep() {
    // Whoever queues work reads `asleep_` afterwards, so one of the two sees the other.
    spins_ = true;
    asleep_ = true;
    if (backlog_ == 0) context.run_one();
    asleep_ = false;
  }

  EventLoops& all_;
  std::thread thread_;
  Mutex mutex_;
  std::array<Queue, 4> queues_ ABSL_GUARDED_BY(mutex_);
  unsigned messages_in_a_row_ ABSL_GUARDED_BY(mutex_) = 0;
  std::size_t slices_run_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<std::size_t> backlog_ = 0;
  std::atomic<bool> asleep_ = false;
  std::atomic<bool> spins_ = true;
};

thread_local EventLoops::Loop* EventLoops::Loop::current = nullptr;

EventLoops::EventLoops(caf::actor_system& system, std::size_t count) : abstract_coordinator(system) {
  for (std::size_t i = 0; i < count; ++i) loops_.push_back(std::make_unique<Loop>(*this));
}

EventLoops::~EventLoops() = default;

boost::asio::io_context& EventLoops::context(std::size_t index) { return loops_[index]->context; }

void EventLoops::expect_long_wait() {
  if (Loop::current != nullptr) Loop::current->expect_long_wait();
}

void EventLoops::enqueue(caf::resumable* actor) {
  Loop* loop = Loop::current;
  if (loop != nullptr && &loop->system() == &system()) return loop->push(actor, Turn::message);
  loop = loops_.front().get();
  for (const auto& other : loops_) {
    if (other->load() < loop->load()) loop = other.get();
  }
  loop->push(actor, Turn::message);
  loop->wake();
}

void EventLoops::start() {
  for (const auto& loop : loops_) loop->start();
  clock_thread_ = std::thread([this] {
    provide_signal_stack();
    clock_.run_dispatch_loop();
  });
  abstract_coordinator::start();
}

void EventLoops::stop() {
  stop_actors();
  clock_.cancel_dispatch_loop();
  clock_thread_.join();
  for (const auto& loop : loops_) loop->stop();
  for (const auto& loop : loops_) {
    while (caf::resumable* actor = loop->pop()) cleanup_and_release(actor);
  }
}

}  // namespace troupe
