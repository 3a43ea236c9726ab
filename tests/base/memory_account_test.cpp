#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "base/memory_account.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

constexpr std::size_t megabyte = 1 << 20;

using Block = std::unique_ptr<char[]>;  // NOLINT(modernize-avoid-c-arrays)
Block block_of(std::size_t bytes) { return Block(new char[bytes]); }

MemoryAccountPtr account_in(MemoryBudget& budget) { return std::make_shared<MemoryAccount>(budget); }

/// Takes `bytes` in small pieces, and gives them back.
void hold_for_a_moment(std::size_t bytes) {
  std::vector<Block> blocks;
  for (std::size_t held = 0; held < bytes; held += 4096) {
    blocks.push_back(block_of(4096));
    checkpoint();
  }
}

}  // namespace

TEST(MemoryAccount, HoldsWhatWasAllocatedForItWhoeverFreesIt) {
  test::Random random(1);
  MemoryBudget budget(1000 * megabyte);
  const std::array accounts{account_in(budget), account_in(budget), MemoryAccountPtr()};
  struct Held {
    Block block;
    std::size_t account = 0;
    std::size_t bytes = 0;
  };
  std::vector<Held> blocks(200);
  for (int step = 0; step < 5000; ++step) {
    Held& held = blocks[random.below(blocks.size())];
    const std::size_t bytes = random.below(std::size_t{2} << random.below(18));
    const std::size_t payer = random.below(accounts.size());
    if (random.chance(0.02)) std::thread([&] { held = {}; }).join();
    {
      const ChargeTo charged(accounts[payer]);
      held = {block_of(bytes), payer, bytes};
    }
    std::size_t wanted = 0;
    for (const Held& one : blocks) wanted += one.block && one.account == 0 ? one.bytes : 0;
    ASSERT_GE(accounts[0]->held(), wanted);
    ASSERT_LE(accounts[0]->held(), wanted + wanted / 3 + 32 * blocks.size());
    ASSERT_NEAR(budget.used(), accounts[0]->held() + accounts[1]->held(), 32 << 10);
  }
  blocks.clear();
  EXPECT_EQ(accounts[0]->held() + accounts[1]->held() + budget.used(), 0);
}

TEST(MemoryAccount, WhatOutlivesItCountsForNobody) {
  MemoryBudget budget(10 * megabyte);
  Block lasting;
  {
    const ChargeTo charged(account_in(budget));
    lasting = block_of(megabyte);
    EXPECT_GE(budget.used(), megabyte);
  }
  EXPECT_EQ(budget.used(), 0);
  const ChargeTo next_in_its_place(account_in(budget));
  const Block own = block_of(2 * megabyte);
  lasting.reset();
  EXPECT_GE(budget.used(), 2 * megabyte);
}

TEST(MemoryAccount, GoesWithItsFiberFromThreadToThread) {
  MemoryBudget budget(10 * megabyte);
  const MemoryAccountPtr account = account_in(budget);
  Fiber fiber([&] {
    const ChargeTo charged(account);
    const Block first = block_of(megabyte);
    Fiber::wait();
    const Block second = block_of(megabyte);
    Fiber::wait();
  });
  fiber.resume({});
  const Block between_slices = block_of(5 * megabyte);
  std::thread([&] { fiber.resume({}); }).join();
  EXPECT_NEAR(account->held(), 2.25 * megabyte, 0.25 * megabyte);
  fiber.resume({});
  EXPECT_EQ(account->held(), 0);
}

TEST(MemoryAccount, IsRefusedAtACheckpointOrBeforeALargeBlock) {
  MemoryBudget budget(megabyte);
  const ChargeTo charged(account_in(budget));
  hold_for_a_moment(megabyte / 2);
  EXPECT_THROW(static_cast<void>(std::vector<char>(std::size_t{1} << 40)), OverBudget);
  EXPECT_THROW(hold_for_a_moment(2 * megabyte), OverBudget);
  EXPECT_EQ(budget.tripped(), 2);
  try {
    checkpoint();
    ADD_FAILURE() << "a refusal was forgotten";
  } catch (const std::exception&) {
    EXPECT_EQ(Error::current().status, 429);
  }
  const Refusable next_item;
  hold_for_a_moment(megabyte / 2);
}

TEST(MemoryAccount, AFullBudgetStillHasRoomForSmallRequests) {
  MemoryBudget budget(64 * megabyte);
  budget.adjust(64 * megabyte);
  const ChargeTo charged(account_in(budget));
  hold_for_a_moment(megabyte / 2);
  EXPECT_THROW(hold_for_a_moment(2 * megabyte), OverBudget);
}

TEST(MemoryAccount, IsNotRefusedOnceItHasHadAnEffect) {
  MemoryBudget budget(megabyte);
  const ChargeTo charged(account_in(budget));
  {
    const Refusable item;
    Spending::commit();
  }
  hold_for_a_moment(2 * megabyte);
  {
    const Refusable item;
    EXPECT_THROW(hold_for_a_moment(2 * megabyte), OverBudget);
  }
  hold_for_a_moment(2 * megabyte);
}

TEST(MemoryAccount, LeavesAHashTableWhole) {
  MemoryBudget budget(megabyte);
  const ChargeTo charged(account_in(budget));
  HashMap<int, std::string> table{{1, "one"}};
  table.reserve(1'000'000);
  EXPECT_EQ(table.at(1), "one");
  EXPECT_THROW(checkpoint(), OverBudget);
}

TEST(MemoryAccount, CountsAlignedBlocks) {
  struct alignas(256) Line {
    char first;
  };
  MemoryBudget budget(10 * megabyte);
  const ChargeTo charged(account_in(budget));
  {
    const std::vector<Line> lines(4096);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(lines.data()) % 256, 0);
    EXPECT_GE(budget.used(), megabyte);
  }
  EXPECT_EQ(budget.used(), 0);
}

}  // namespace troupe
