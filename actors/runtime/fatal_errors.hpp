#pragma once

namespace troupe {

/// From now on a fatal signal and `std::terminate` log their cause and a stack, and then end the process as they would
/// have. A failed allocation logs its stack, at most once a second, and throws `std::bad_alloc`.
///
/// A thread can report the overflow of a stack only after `provide_signal_stack`, which this calls for its own.
void log_fatal_errors();

}  // namespace troupe
