#include "bench/load/request_series.hpp"

#include <utility>

#include "bench/load/results.hpp"

namespace troupe::bench {

RequestSeries::RequestSeries(const std::vector<RequestPlan>& plans) {
  for (const RequestPlan& plan : plans) {
    requests_.push_back({plan.method, TextTemplate(plan.path),
                         std::vector<TextTemplate>(plan.lines.begin(), plan.lines.end()), plan.repeat,
                         plan.path.find("scroll=") != std::string::npos});
  }
}

Call RequestSeries::next_call(Draw& draw) {
  if (follow_up_) return *std::exchange(follow_up_, std::nullopt);
  const Request& request = requests_[next_];
  next_ = (next_ + 1) % requests_.size();
  scrolling_ = request.scrolls;
  std::string quoted_path;
  request.path.append(draw, quoted_path);
  Call call{request.method, quoted_path.substr(1, quoted_path.size() - 2)};
  for (std::uint32_t i = 0; i < request.repeat; ++i) {
    for (const TextTemplate& line : request.lines) {
      line.append(draw, call.body);
      call.body += '\n';
    }
  }
  return call;
}

void RequestSeries::follow_scroll(const std::string& page) {
  constexpr std::string_view label = R"("_scroll_id":")";
  const std::size_t start = page.find(label) + label.size();
  Json body = Json::object({{"scroll_id", page.substr(start, page.find('"', start) - start)}});
  scrolling_ = page.find(R"("_id":)") != std::string::npos;
  if (scrolling_) body["scroll"] = "1m";
  follow_up_ = {scrolling_ ? "POST" : "DELETE", "/_search/scroll", body.dump()};
}

std::optional<Reply> RequestSeries::take(Reply reply) {
  latency_ += reply.latency;
  if (!has_succeeded(reply)) {
    next_ = 0;
  } else if (scrolling_) {
    follow_scroll(reply.body);
  }
  if (!is_between_rounds()) return std::nullopt;
  reply.latency = std::exchange(latency_, {});
  return reply;
}

}  // namespace troupe::bench
