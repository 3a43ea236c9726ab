#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_pretty.hpp"
#include "http/server/compression.hpp"
#include "http/server/filter_path.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// From a job: sends a piece of a response's body, and with the first one its head. It returns once the client has
/// taken it, and throws if the client has gone.
using Outlet = std::function<void(const Response& head, std::string_view piece)>;

/// How a client wants any response, an error included.
struct Presentation {
  bool pretty = false;
  bool error_trace = false;
  bool gzip = false;
  std::string opaque_id;
  /// A larger body is streamed, in chunks of this size.
  std::size_t chunk_bytes = JsonWriter::piece_bytes;
};

/// Takes a response from its handler to its client, through `filter_path`, `pretty` and gzip. Each of those holds about
/// one piece of text, and the pipe one chunk.
class ResponsePipe {
 public:
  /// Without an outlet the body is gathered whole. The references outlive the pipe.
  ResponsePipe(const Presentation& presentation, const std::vector<std::string>& filters, const Outlet& outlet);
  ResponsePipe(const ResponsePipe&) = delete;
  ResponsePipe& operator=(const ResponsePipe&) = delete;

  /// For the start of a body that is JSON, and whose status is 200.
  const JsonWriter::Sink& inlet() const { return inlet_; }
  /// The body of `response` follows what came through the inlet, and that of the result what went to the outlet.
  Response finish(Response response);

 private:
  void take(std::string_view text);
  void send(std::string_view text);
  void add_headers(bool compressed);

  const Presentation& presentation_;
  const Outlet& outlet_;
  std::optional<PathFilter> exclusion_;
  std::optional<PathFilter> inclusion_;
  std::optional<PrettyPrinter> printer_;
  JsonWriter::Sink inlet_;
  bool reshapes_ = false;
  std::optional<GzipWriter> gzip_;
  /// Its body is what has been neither compressed nor sent.
  Response response_;
  bool streams_ = false;
};

}  // namespace troupe
