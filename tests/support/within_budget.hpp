#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/memory_account.hpp"

namespace troupe::test {

/// Runs `work` as a request would: on a fiber, with an account in a budget of `limit` bytes, and for at most `slices`
/// checkpoints. Returns "status type" of its error, "no error" or "stopped". The test fails if it keeps memory.
inline std::string within_budget(std::size_t limit, const std::function<void()>& work, std::size_t slices = SIZE_MAX) {
  MemoryBudget budget(limit);
  const auto account = std::make_shared<MemoryAccount>(budget);
  account->spare(0);
  std::string outcome;
  try {
    Fiber fiber([&] {
      const ChargeTo charged(account);
      work();
    });
    while (slices-- > 0 && fiber.resume({}) != Fiber::State::finished) continue;
    outcome = fiber.state() == Fiber::State::finished ? "no error" : "stopped";
  } catch (const std::exception&) {
    const Error error = Error::current();
    outcome = fmt::format("{} {}", error.status, error.type);
  }
  EXPECT_EQ(budget.used(), 0U);
  return outcome;
}

}  // namespace troupe::test
