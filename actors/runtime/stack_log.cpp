#include "actors/runtime/stack_log.hpp"

#include <absl/debugging/symbolize.h>
#include <absl/time/civil_time.h>
#include <execinfo.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <memory>
#include <utility>

#include "base/units.hpp"

namespace troupe {
namespace {

constexpr int most_frames = 64;
using FunctionName = std::array<char, 200>;

/// One event of the log, which one call writes, so that no other thread's line comes between its own.
class LogEvent {
 public:
  LogEvent(spdlog::level::level_enum level, std::string_view message) {
    const std::int64_t millis = now_millis();
    const absl::CivilSecond time = absl::CivilSecond(1970) + millis / 1000;
    add("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}+00:00 {} {}\n", time.year(), time.month(), time.day(), time.hour(),
        time.minute(), time.second(), millis % 1000, spdlog::level::to_string_view(level), message.substr(0, 2000));
  }

  template <class... Args>
  void add(fmt::format_string<Args...> pattern, Args&&... args) {
    size_ = fmt::format_to_n(text_.data() + size_, text_.size() - size_, pattern, std::forward<Args>(args)...).out -
            text_.data();
  }

  void write() const { [[maybe_unused]] const auto written = ::write(STDOUT_FILENO, text_.data(), size_); }

 private:
  std::array<char, 16384> text_;
  std::size_t size_ = 0;
};

class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{.ss_sp = memory_.get(), .ss_size = sizeof(Memory)};
    sigaltstack(&stack, &earlier_);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() { sigaltstack(&earlier_, nullptr); }

 private:
  /// Enough for a fatal signal within the report of a stall. Only the pages that are touched take memory.
  using Memory = std::array<char, std::size_t{128} << 10>;

  std::unique_ptr<Memory> memory_ = std::make_unique_for_overwrite<Memory>();
  stack_t earlier_{};
};

}  // namespace

void prepare_stack_log() {
  // The first calls load the unwinder, and map the symbolizer's memory.
  void* frame = nullptr;
  backtrace(&frame, 1);
  FunctionName name;
  absl::Symbolize(frame, name.data(), name.size());
}

void provide_signal_stack() { thread_local const SignalStack stack; }

void log_safely(spdlog::level::level_enum level, std::string_view message) {
  if (spdlog::should_log(level)) LogEvent(level, message).write();
}

// Not inlined, as it counts its own frame.
[[gnu::noinline]] void log_stack(spdlog::level::level_enum level, std::string_view message, int skipped) {
  if (!spdlog::should_log(level)) return;
  LogEvent event(level, message);
  std::array<void*, most_frames> frames;
  const int first = skipped + 1;
  const int end = backtrace(frames.data(), most_frames);
  for (int frame = first; frame < end; ++frame) {
    // After a call that never returns, the return address may be the start of another function.
    const char* const address = static_cast<const char*>(frames[frame]) - (frame == first ? 0 : 1);
    FunctionName name;
    if (absl::Symbolize(address, name.data(), name.size())) {
      event.add("    at {}\n", name.data());
    } else {
      event.add("    at {}\n", frames[frame]);
    }
  }
  event.write();
}

}  // namespace troupe
