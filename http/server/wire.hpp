#pragma once

// HTTP/1.1 as bytes. Its source file is the only one that includes Beast.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/memory_budget.hpp"
#include "http/server/request.hpp"

namespace troupe {

Error body_too_large(std::size_t max_bytes);

/// Reads one request after another from a connection's bytes.
class RequestReader {
 public:
  enum class Progress {
    needs_more,
    /// The client waits for `100 Continue` before it sends the body.
    needs_continue,
    complete,
  };

  /// A request is charged to `memory` as it arrives, until `next`.
  RequestReader(std::size_t max_header_bytes, std::size_t max_body_bytes, MemoryBudget& memory);
  ~RequestReader();

  /// Removes from `bytes` what it has used; the rest must come again, at the front of the next call's. Throws a 4xx for
  /// bad HTTP and for a request past a limit, after which the connection can only be closed.
  Progress read(std::string_view& bytes);

  /// Whether some of a request has come.
  bool started() const;

  // These are for a complete request.
  RawRequest& request();
  bool keep_alive() const;
  /// HTTP/1.0 has none.
  bool takes_chunks() const;
  /// Forgets the request, to read the one after it.
  void next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// How the end of a response's body is told.
enum class BodyEnd { length, last_chunk, close };

/// The status line and the headers, with the blank line that ends them.
std::string response_head(const Response& response, bool keep_alive, BodyEnd end = BodyEnd::length);

}  // namespace troupe
