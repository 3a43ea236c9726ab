#include "http/server/response_pipe.hpp"

#include <algorithm>
#include <utility>

#include "base/memory_account.hpp"
#include "base/pacing.hpp"

namespace troupe {

ResponsePipe::ResponsePipe(const Presentation& presentation, const std::vector<std::string>& filters,
                           const Outlet& outlet)
    : presentation_(presentation), outlet_(outlet), inlet_([this](std::string_view text) { take(text); }) {
  const auto lead_through = [this](auto& stage) {
    inlet_ = [&stage](std::string_view json) { stage.write(json); };
    reshapes_ = true;
  };
  std::vector<std::string> excluded, included;
  for (const std::string& filter : filters)
    filter.starts_with('-') ? excluded.push_back(filter.substr(1)) : included.push_back(filter);
  if (presentation.pretty) lead_through(printer_.emplace(inlet_));
  if (!included.empty()) lead_through(inclusion_.emplace(included, true, inlet_));
  if (!excluded.empty()) lead_through(exclusion_.emplace(excluded, false, inlet_));
}

void ResponsePipe::take(std::string_view text) {
  std::string& unsent = response_.body;
  const std::size_t most = outlet_ ? presentation_.chunk_bytes : SIZE_MAX;
  if (unsent.size() + text.size() > most) {
    send(unsent);
    unsent.clear();
  }
  if (text.size() > most) return send(text);
  if (const std::size_t size = unsent.size() + text.size(); size > unsent.capacity()) {
    // A string's own growth could come to two chunks.
    std::string larger;
    larger.reserve(std::min(most, 3 * size));
    append_paced(larger, unsent);
    unsent.swap(larger);
  }
  append_paced(unsent, text);
}

void ResponsePipe::send(std::string_view text) {
  if (!std::exchange(streams_, true)) add_headers(presentation_.gzip);
  Spending::commit();
  for (; !text.empty(); text.remove_prefix(std::min(text.size(), presentation_.chunk_bytes))) {
    const std::string_view piece = text.substr(0, presentation_.chunk_bytes);
    gzip_ ? outlet_(response_, gzip_->write(piece, false)) : outlet_(response_, piece);
  }
}

void ResponsePipe::add_headers(bool compressed) {
  if (compressed) gzip_.emplace();
  NamedValues& headers = response_.headers;
  if (compressed) headers.emplace_back("content-encoding", "gzip");
  if (response_.status == 401) headers.emplace_back("WWW-Authenticate", R"(Basic realm="Troupe", charset="UTF-8")");
  if (!presentation_.opaque_id.empty()) headers.emplace_back("X-Opaque-Id", presentation_.opaque_id);
}

Response ResponsePipe::finish(Response response) {
  // A smaller response fits one packet anyway.
  constexpr std::size_t least_compressed_bytes = 1024;
  std::string rest = std::exchange(response.body, std::move(response_.body));
  response_ = std::move(response);
  if (reshapes_ && !rest.empty() && response_.content_type.starts_with("application/json")) {
    inlet_(rest);
    if (printer_) printer_->finish();
  } else if (response_.body.empty()) {
    response_.body = std::move(rest);
  } else {
    take(rest);
  }
  if (!streams_) add_headers(presentation_.gzip && response_.body.size() >= least_compressed_bytes);
  if (gzip_) response_.body = gzip_->write(response_.body, true);
  return std::move(response_);
}

}  // namespace troupe
