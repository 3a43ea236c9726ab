#include "actors/runtime/event_loops.hpp"

#include <pthread.h>
#include <sched.h>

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
#include "actors/runtime/wake_elsewhere.hpp"
#include "base/mutex.hpp"

namespace troupe {
namespace {

using std::chrono::steady_clock;
using Turn = Runtime::Turn;

/// How long actors may run before the sockets get a look.
constexpr std::chrono::microseconds poll_interval{100};
/// How long an idle loop looks for work before it sleeps, while another loop works. A reply from there usually comes
/// within this, and waking a thread takes about as long.
constexpr std::chrono::microseconds spin_time{40};
/// The same under a `Standby`.
constexpr std::chrono::microseconds standby_time{500};
/// A loop that has queued one actor is usually about to run it, where its data is. Others wait this long for that.
constexpr std::chrono::microseconds steal_delay{4};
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
      elsewhere_.adopt_this_thread();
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

  /// Returns whether the loop was asleep. One that another loop wakes is to work beside it.
  bool wake() {
    if (!asleep_ || !asleep_.exchange(false)) return false;
    if (current != nullptr) elsewhere_.before_waking();
    boost::asio::post(context, [] {});
    return true;
  }

  void expect_long_wait() { spins_ = false; }

  bool is_idle() const { return idle_; }
  bool looks_for_work() const { return idle_ && !asleep_; }
  bool has_backlog() const { return backlog_ != 0; }

  /// Lower is better for new work. Of sleeping loops, the last to have worked most likely has the connection that
  /// waits.
  std::pair<std::size_t, steady_clock::duration> load() const {
    return {backlog_ + (asleep_ ? 0 : 1), -slept_at_.load(std::memory_order_relaxed).time_since_epoch()};
  }

  boost::asio::io_context context{1};

 private:
  using Queue = std::deque<caf::resumable*>;

  /// Another loop had one actor queued during this turn of its own.
  struct Sighting {
    const Loop* loop = nullptr;
    std::uint64_t turn = 0;
    steady_clock::time_point time;
  };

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
    auto last_hope = last_poll;
    for (auto now = last_poll; !context.stopped();) {
      caf::resumable* actor = pop();
      const bool polled = actor == nullptr;
      const bool served = polled && poll(watch);
      if (polled && !served) actor = steal(now);
      const bool worked = actor != nullptr || served;
      if (idle_ == worked) idle_ = !worked;
      if (actor != nullptr) resume(actor);
      watch.end_turn();

      now = steady_clock::now();
      if (polled) last_poll = now;
      if (worked) last_work = now;
      const bool stands_by = !worked && all_.standbys != 0 && now - last_work < standby_time && !holds_up_another();
      if (worked || stands_by || waits_to_steal()) last_hope = now;
      const bool gives_up =
          !worked && !waits_to_steal() && (!spins_ || now - last_hope > spin_time || (!stands_by && is_alone()));
      if (now - last_poll > poll_interval) {
        poll(watch);
        last_poll = now;
      } else if (gives_up) {
        slept_at_.store(last_work, std::memory_order_relaxed);
        sleep();
        watch.end_turn();
        now = last_work = last_hope = last_poll = steady_clock::now();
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
    ++turns_;
    core_.store(sched_getcpu(), std::memory_order_relaxed);
    if (backlog_ > 0) wake_another();
    next_turn = Turn::message;
    // One message at a time, or an actor that sends itself slices would never give way.
    if (actor->resume(this, 1) == caf::resumable::resume_later) {
      push(actor, next_turn);
    } else {
      intrusive_ptr_release(actor);
    }
  }

  caf::resumable* steal(steady_clock::time_point now) {
    const Sighting earlier = std::exchange(sighting_, {});
    for (const auto& other : all_.loops_) {
      const std::size_t backlog = other->backlog_;
      if (backlog == 0) continue;
      const bool seen = earlier.loop == other.get() && earlier.turn == other->turns_;
      if (backlog > 1 || (seen && now - earlier.time >= steal_delay)) {
        if (caf::resumable* actor = other->pop()) return actor;
      } else if (seen || sighting_.loop == nullptr) {
        sighting_ = seen ? earlier : Sighting{other.get(), other->turns_, now};
      }
    }
    return nullptr;
  }

  /// Whether no loop works. What is to come then needs this core or a long time: a client, or the disk.
  bool is_alone() const {
    return std::ranges::all_of(all_.loops_, [](const auto& loop) { return loop->is_idle(); });
  }

  /// Whether a loop that has work waits for this one's core.
  bool holds_up_another() const {
    const int own = sched_getcpu();
    return std::ranges::any_of(all_.loops_, [&](const auto& other) { return !other->idle_ && other->core_ == own; });
  }

  bool waits_to_steal() const { return idle_ && sighting_.loop != nullptr; }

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
    elsewhere_.after_waking();
  }

  EventLoops& all_;
  std::thread thread_;
  Mutex mutex_;
  std::array<Queue, 4> queues_ ABSL_GUARDED_BY(mutex_);
  unsigned messages_in_a_row_ ABSL_GUARDED_BY(mutex_) = 0;
  std::size_t slices_run_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<std::size_t> backlog_ = 0;
  std::atomic<std::uint64_t> turns_ = 0;
  Sighting sighting_;
  WakeElsewhere elsewhere_;
  /// Where it has last begun a turn.
  std::atomic<int> core_ = -1;
  /// When its last work before its last sleep ended.
  std::atomic<steady_clock::time_point> slept_at_{};
  std::atomic<bool> idle_ = false;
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

bool EventLoops::has_idle_loop() const {
  const Loop* const own = Loop::current;
  if (own != nullptr && own->has_backlog()) return false;
  return std::ranges::any_of(loops_, [&](const auto& loop) { return loop.get() != own && loop->is_idle(); });
}

void EventLoops::wake_idle_loop() {
  if (std::ranges::any_of(loops_, [](const auto& loop) { return loop->looks_for_work(); })) return;
  for (const auto& loop : loops_) {
    if (loop->wake()) return;
  }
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
