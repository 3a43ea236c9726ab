#include "cli/load/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/units.hpp"
#include "cli/client/terminal_text.hpp"

namespace troupe {

void ProgressBar::start(const std::string& label, std::uint64_t total, std::string_view noun) {
  label_ = printable(label);
  total_ = std::max<std::uint64_t>(total, 1);
  total_text_ = noun.empty() ? byte_size_text(total) : counted(total, noun);
  done_ = 0;
  next_drawing_ = started_ = std::chrono::steady_clock::now();
}

void ProgressBar::advance(std::uint64_t amount) {
  using namespace std::chrono_literals;
  done_ = std::min(done_ + amount, total_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + 100ms;
  if (::isatty(STDERR_FILENO) != 1) return;

  constexpr std::size_t width = 24;
  const double share = static_cast<double>(done_) / total_;
  const double seconds = std::chrono::duration<double>(now - started_).count();
  const std::string left = seconds > 1 && done_ > 0 ? fmt::format(", {:.0f} s left", seconds / share - seconds) : "";
  // Wrapping is off meanwhile: a line that wrapped could not be drawn over.
  fmt::print(stderr, "\r\x1B[?7l[{:<{}}] {:3.0f}% of {}{}  {}\x1B[K\x1B[?7h", std::string(done_ * width / total_, '#'),
             width, share * 100, total_text_, left, label_);
  is_shown_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(is_shown_, false)) std::fputs("\r\x1B[K", stderr);
}

}  // namespace troupe
