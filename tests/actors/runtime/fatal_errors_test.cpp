#include "actors/runtime/fatal_errors.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <new>

#include "actors/runtime/job.hpp"

namespace troupe {
namespace {

using testing::KilledBySignal;

/// In the child of a death test, of which only standard error is matched.
void start_failing() {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  log_fatal_errors();
}

std::size_t recurse_without_end(std::size_t depth) {
  return depth == SIZE_MAX ? 0 : recurse_without_end(depth + 1) + 1;
}

void overflow_a_fiber() {
  start_failing();
  Runtime runtime({.loops = 1});
  run_job(runtime, [] { recurse_without_end(0); });
}

void throw_in_a_pool() {
  start_failing();
  Runtime runtime({.loops = 1});
  runtime.run_on(Runtime::Pool::disk, [] { throw illegal_state("out of luck"); });
}

void meet_a_failed_allocation() {
  start_failing();
  try {
    // As `operator new` does. A sanitizer's would end the process rather than fail.
    std::get_new_handler()();
  } catch (const std::bad_alloc&) {
    _exit(0);
  }
}

TEST(FatalErrorsDeathTest, TheOverflowOfAFibersStackIsLogged) {
  EXPECT_EXIT(overflow_a_fiber(), KilledBySignal(SIGSEGV), "ends with SIGSEGV.* at the address .*recurse_without_end");
}

TEST(FatalErrorsDeathTest, AnUncaughtExceptionIsLoggedWithItsText) {
  EXPECT_EXIT(throw_in_a_pool(), KilledBySignal(SIGABRT),
              "nothing caught an exception: out of luck.*ends with SIGABRT.*    at .*on_terminate");
}

TEST(FatalErrorsDeathTest, AFailedAllocationIsLoggedAndThrown) {
  EXPECT_EXIT(meet_a_failed_allocation(), testing::ExitedWithCode(0),
              "error an allocation failed.*meet_a_failed_allocation");
}

}  // namespace
}  // namespace troupe
