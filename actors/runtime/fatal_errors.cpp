#include "actors/runtime/fatal_errors.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>

#include "actors/runtime/stack_log.hpp"

namespace troupe {
namespace {

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  // A log that nobody reads must not keep a broken node alive.
  constexpr unsigned most_seconds = 30;
  alarm(most_seconds);

  fmt::basic_memory_buffer<char, 200> cause;
  const auto out = std::back_inserter(cause);
  fmt::format_to(out, "Troupe {} ends with SIG{} ({})", TROUPE_VERSION, sigabbrev_np(signal), sigdescr_np(signal));
  if (info->si_code > 0) {
    fmt::format_to(out, " at the address {}", info->si_addr);
  } else if (info->si_pid != getpid()) {
    fmt::format_to(out, ", sent by the process {}", info->si_pid);
  }
  // By itself, since walking a damaged stack can end the process.
  log_safely(spdlog::level::critical, {cause.data(), cause.size()});
  log_stack(spdlog::level::critical, "the stack of the thread that got the signal", signal_frames);

  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// The handler of SIGABRT adds the stack.
[[noreturn]] void on_terminate() {
  fmt::basic_memory_buffer<char, 2000> cause;
  const auto out = std::back_inserter(cause);
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
    fmt::format_to(out, "std::terminate was called, with no exception");
  } catch (const std::exception& thrown) {
    fmt::format_to(out, "nothing caught an exception: {:.400}", thrown.what());
  } catch (...) {
    fmt::format_to(out, "nothing caught an exception, which is no std::exception");
  }
  log_safely(spdlog::level::critical, {cause.data(), cause.size()});
  std::abort();
}

[[noreturn]] void on_failed_allocation() {
  using std::chrono::steady_clock;
  static std::atomic<steady_clock::time_point> quiet_until{};
  const auto now = steady_clock::now();
  auto due = quiet_until.load();
  if (now >= due && quiet_until.compare_exchange_strong(due, now + std::chrono::seconds(1))) {
    log_stack(spdlog::level::err, "an allocation failed: the system gives the process no more memory");
  }
  throw std::bad_alloc();
}

}  // namespace

void log_fatal_errors() {
  prepare_stack_log();
  provide_signal_stack();
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) {
    sigaction(signal, &action, nullptr);
  }
  std::set_terminate(on_terminate);
  std::set_new_handler(on_failed_allocation);
}

}  // namespace troupe
