#pragma once

// What the jobs share that work for nobody who waits: transforms and policies.

#include <cstdint>
#include <string>

#include "base/error.hpp"

namespace troupe {

/// Whether trying again later may succeed.
bool is_transient(const Error& error);
/// With those of its causes.
std::string reason_of(const Error& error);
/// By the wall clock, even if that is set meanwhile.
void sleep_until(std::int64_t millis);

}  // namespace troupe
