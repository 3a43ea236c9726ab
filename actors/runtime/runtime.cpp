#include "actors/runtime/runtime.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <caf/actor_registry.hpp>
#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/thread_hook.hpp>
#include <optional>
#include <thread>
#include <utility>
#include <vector>
// Asio 1.74 needs <utility> first.
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "actors/runtime/event_loops.hpp"
#include "actors/runtime/machine.hpp"
#include "actors/runtime/stack_log.hpp"
#include "actors/runtime/work_counter.hpp"
#include "base/memory_budget.hpp"

namespace troupe {
namespace {

class ThreadPool {
 public:
  /// Threads with more `niceness` give way to the loops.
  ThreadPool(const char* name, std::size_t count, int niceness) {
    for (std::size_t i = 0; i < count; ++i) {
      threads_.emplace_back([this, name, niceness] {
        pthread_setname_np(pthread_self(), name);
        setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + niceness);
        provide_signal_stack();
        queue_.run();
      });
    }
  }

  /// Finishes the work that is queued.
  ~ThreadPool() {
    keep_running_.reset();
    for (std::thread& thread : threads_) thread.join();
  }

  void post(std::function<void()> work) {
    ++waiting_;
    boost::asio::post(queue_, [this, work = std::move(work)] {
      --waiting_;
      const WorkCounter::Work running(counter_);
      work();
    });
  }

  WorkFigures figures() const {
    WorkFigures figures = counter_.figures();
    figures.threads = std::ssize(threads_);
    figures.queue = waiting_;
    return figures;
  }

 private:
  std::atomic<std::int64_t> waiting_ = 0;
  WorkCounter counter_;
  boost::asio::io_context queue_;
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_running_{queue_.get_executor()};
  std::vector<std::thread> threads_;
};

/// For the threads that CAF starts by itself.
struct SignalStackHook final : caf::thread_hook {
  void init(caf::actor_system& /*system*/) override {}
  void thread_started() override { provide_signal_stack(); }
  void thread_terminates() override {}
};

struct RuntimeConfig : caf::actor_system_config {
  RuntimeConfig(Runtime& runtime, const Runtime::Options& options) : runtime(runtime) {
    if (options.deterministic) {
      set("scheduler.policy", caf::atom("testing"));
    } else {
      module_factories.emplace_back(
          [loops = options.loops](caf::actor_system& system) { return new EventLoops(system, loops); });
    }
    add_thread_hook<SignalStackHook>();
    if (options.extension) options.extension(*this);
  }

  Runtime& runtime;
};

}  // namespace

struct Runtime::State {
  State(Runtime& runtime, const Options& options) : options(options), config(runtime, options), system(config) {}

  EventLoops& loops() { return static_cast<EventLoops&>(system.scheduler()); }

  Options options;
  /// It outlives all threads, any of which may free what a request has allocated.
  MemoryBudget request_memory{PTRDIFF_MAX};
  RuntimeConfig config;
  caf::actor_system system;
  std::array<std::optional<ThreadPool>, 3> pools;
};

Runtime::Runtime(Options options) {
  if (options.loops == 0) options.loops = usable_cores();
  state_ = std::make_unique<State>(*this, options);
  if (options.deterministic) return;
  const auto pool = [&](Pool kind) -> auto& { return state_->pools[static_cast<std::size_t>(kind)]; };
  pool(Pool::disk).emplace("troupe-disk", std::max<std::size_t>(8, options.loops), 0);
  pool(Pool::refresh).emplace("troupe-refresh", options.loops, 7);
  pool(Pool::merge).emplace("troupe-merge", std::max<std::size_t>(2, options.loops / 2), 10);
}

Runtime::~Runtime() {
  if (deterministic()) {
    static_cast<caf::scheduler::test_coordinator&>(system().scheduler()).run();
    system().await_actors_before_shutdown(false);
  } else {
    await_actors();
  }
}

Runtime& Runtime::of(caf::actor_system& system) { return static_cast<const RuntimeConfig&>(system.config()).runtime; }
caf::actor_system& Runtime::system() { return state_->system; }
std::chrono::nanoseconds Runtime::slice() const { return state_->options.slice; }
MemoryBudget& Runtime::request_memory() { return state_->request_memory; }
bool Runtime::deterministic() const { return state_->options.deterministic; }
std::size_t Runtime::loop_count() const { return state_->options.loops; }
boost::asio::io_context& Runtime::loop(std::size_t index) { return state_->loops().context(index); }
std::size_t Runtime::actor_count() const { return state_->system.registry().running(); }

bool Runtime::has_idle_loop() const {
  return state_->options.always_shares || (!deterministic() && state_->loops().has_idle_loop());
}

bool Runtime::should_share(std::chrono::nanoseconds spent, std::chrono::nanoseconds rest) const {
  // Before the first, the pace is mostly that of cold caches. The second is several times what a helper costs.
  constexpr std::chrono::microseconds least_spent{25};
  constexpr std::chrono::microseconds least_rest{150};
  return state_->options.always_shares || (spent >= least_spent && rest >= least_rest && has_idle_loop());
}

void Runtime::wake_idle_loop() {
  if (!deterministic()) state_->loops().wake_idle_loop();
}

Runtime::Standby::Standby(Runtime& runtime, bool wake) : runtime_(runtime) {
  if (runtime.deterministic()) return;
  ++runtime.state_->loops().standbys;
  if (wake) runtime.wake_idle_loop();
}

Runtime::Standby::~Standby() {
  if (!runtime_.deterministic()) --runtime_.state_->loops().standbys;
}

void Runtime::await_actors() { system().await_all_actors_done(); }

void Runtime::run_on(Pool pool, std::function<void()> work) {
  if (deterministic()) return work();
  state_->pools[static_cast<std::size_t>(pool)]->post(std::move(work));
}

WorkFigures Runtime::figures(Pool pool) const {
  return deterministic() ? WorkFigures() : state_->pools[static_cast<std::size_t>(pool)]->figures();
}

}  // namespace troupe
