#pragma once

// Logging for where the logger cannot be used: in a signal handler, and when memory has run out. The lines go where the
// logger's do and look like them, with their time in UTC.

#include <spdlog/common.h>

#include <string_view>

namespace troupe {

/// Call it before the functions below can be needed: it loads and allocates all that they use.
void prepare_stack_log();

/// Lets the calling thread run signal handlers when its stack, or its fiber's, is full. Lasts until the thread ends.
void provide_signal_stack();

/// Takes no lock and allocates nothing.
void log_safely(spdlog::level::level_enum level, std::string_view message);

/// Likewise, with the names of the calling functions below the message, innermost first, but for the first `skipped`.
/// It reads the program's symbol table, which takes some milliseconds.
void log_stack(spdlog::level::level_enum level, std::string_view message, int skipped = 0);

/// What a signal handler skips for the stack to start at the interrupted code: itself, and the kernel's return address.
inline constexpr int signal_frames = 2;

}  // namespace troupe
