#include "actors/runtime/stall_watch.hpp"

#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "actors/runtime/stack_log.hpp"

namespace troupe {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

/// The kernel looks at CPU timers at its ticks, which may be this far apart.
constexpr nanoseconds sample_period = milliseconds(10);
/// Debuggers pass this one on without stopping, and profilers leave it alone.
constexpr int sample_signal = SIGVTALRM;

std::atomic<nanoseconds> stall_threshold{};
std::atomic<std::uint64_t> stalls_seen = 0;

nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

nanoseconds thread_own_work() {
  constexpr std::chrono::microseconds page_fault_price{1};
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec) + std::chrono::microseconds(usage.ru_utime.tv_usec) +
         usage.ru_minflt * page_fault_price;
}

}  // namespace

void StallWatch::set_threshold(nanoseconds threshold) {
  prepare_stack_log();
  struct sigaction action {};
  action.sa_sigaction = take_sample;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(sample_signal, &action, nullptr);
  stall_threshold = threshold;
}

std::uint64_t StallWatch::stall_count() { return stalls_seen; }

StallWatch::StallWatch() : threshold_(std::chrono::ceil<milliseconds>(stall_threshold.load())) {
  if (threshold_.count() <= 0) return;
  sigevent event{.sigev_value = {.sival_ptr = this}, .sigev_signo = sample_signal, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();  // glibc 2.36 has no other name for it.
  timer_t timer{};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) {
    spdlog::warn("cannot watch an event loop for stalls: {}", std::strerror(errno));
    return;
  }
  timer_ = timer;
  const timespec period{.tv_nsec = sample_period.count()};
  const itimerspec schedule{.it_interval = period, .it_value = period};
  timer_settime(timer, 0, &schedule, nullptr);
}

StallWatch::~StallWatch() {
  if (timer_) timer_delete(*timer_);
}

void StallWatch::take_sample(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_TIMER) return;
  StallWatch& watch = *static_cast<StallWatch*>(info->si_value.sival_ptr);
  const std::int64_t earlier_samples = watch.samples_++;
  if (earlier_samples == 0) {
    watch.start_ = thread_cpu_time();
    watch.work_before_ = thread_own_work();
  }
  if (watch.stalled_ || earlier_samples * sample_period < watch.threshold_ ||
      thread_own_work() - watch.work_before_.load() < watch.threshold_) {
    return;
  }

  const int interrupted_errno = errno;
  const nanoseconds so_far = thread_cpu_time() - watch.start_.load();
  fmt::basic_memory_buffer<char, 100> message;
  fmt::format_to(std::back_inserter(message), "an event loop is stalled: one turn has used {} ms of CPU, and goes on",
                 watch.threshold_.count());
  log_stack(spdlog::level::warn, {message.data(), message.size()}, signal_frames);
  watch.start_ = thread_cpu_time() - so_far;
  watch.stalled_ = true;
  ++stalls_seen;
  errno = interrupted_errno;
}

void StallWatch::end_sampled_turn() {
  const nanoseconds start = start_;
  samples_ = 0;
  if (!stalled_.exchange(false)) return;
  spdlog::warn("the stall has ended, after {} ms of CPU",
               std::chrono::ceil<milliseconds>(thread_cpu_time() - start).count());
}

}  // namespace troupe
