#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace troupe {

/// A line on standard error that shows how far the work is. It prints nothing unless that is a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Counts bytes, or else things that `noun` names.
  void start(const std::string& label, std::uint64_t total, std::string_view noun = {});
  void advance(std::uint64_t amount);
  /// Makes room for other output; the next `advance` draws the bar again.
  void clear();

 private:
  std::string label_;
  std::string total_text_;
  std::uint64_t total_ = 0;
  std::uint64_t done_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::chrono::steady_clock::time_point next_drawing_;
  bool is_shown_ = false;
};

}  // namespace troupe
