#include "actors/runtime/request_scope.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/fiber.hpp"

namespace troupe {
namespace {

/// Their stacks take half of the mappings that Linux allows a process; segments need the rest.
constexpr std::size_t most_fibers = 16'000;
/// What the pages of a stack that are touched usually come to.
constexpr std::size_t usual_stack_bytes = 24 << 10;

}  // namespace

RequestScope::RequestScope(MemoryAccountPtr account, bool refusable)
    : charged_(std::move(account), refusable, usual_stack_bytes) {
  if (Spending::is_refusable() && Fiber::count() > most_fibers)
    throw rejected("[{}] parts of requests are at work on this node, which is the limit", most_fibers);
}

bool RequestScope::has_fibers_to_spare() { return Fiber::count() < most_fibers / 8; }

}  // namespace troupe
