#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bench/load/scenario.hpp"
#include "bench/load/text_template.hpp"
#include "bench/load/traffic.hpp"

namespace troupe::bench {

/// Sends some requests one after another, again and again, and counts each round of them as one. Several connections
/// may share it if it has one request, and that is no scroll.
class RequestSeries {
 public:
  explicit RequestSeries(const std::vector<RequestPlan>& plans);

  /// Whether the next call begins a round.
  bool is_between_rounds() const { return next_ == 0 && !follow_up_; }
  Call next_call(Draw& draw);
  /// Once a round has ended or failed: its last reply, with the latencies of all.
  std::optional<Reply> take(Reply reply);

 private:
  struct Request {
    std::string method;
    TextTemplate path;
    std::vector<TextTemplate> lines;
    std::uint32_t repeat;
    bool scrolls;
  };

  /// The next page of the scroll, or its release after the last.
  void follow_scroll(const std::string& page);

  std::vector<Request> requests_;
  std::size_t next_ = 0;
  bool scrolling_ = false;
  std::optional<Call> follow_up_;
  Clock::duration latency_{};
};

}  // namespace troupe::bench
