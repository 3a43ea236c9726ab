#include "http/server/wire.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <optional>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

namespace troupe {
namespace {

namespace beast = boost::beast;

Error headers_too_large(std::size_t max_bytes) {
  return {
      431, "too_long_http_header_exception",
      fmt::format("the request line and headers are larger than [{}] bytes; see [http.max_header_size]", max_bytes)};
}

/// Parses one request straight into a `RawRequest`.
class MessageParser final : public beast::http::basic_parser<true> {
 public:
  MessageParser(std::size_t max_body_bytes, MemoryBudget& memory)
      : max_body_bytes_(max_body_bytes), memory_(memory, "<http_request>") {
    header_limit(UINT32_MAX);
    body_limit(UINT64_MAX);
  }

  RawRequest request;
  std::size_t header_bytes = 0;
  bool expects_continue = false;
  bool takes_chunks = false;

 private:
  using Text = beast::string_view;
  using Code = beast::error_code;

  /// A node whose budget is full still takes small requests.
  void charge(std::size_t bytes) {
    constexpr std::size_t small_request_bytes = 4 << 10;
    if ((bytes_ += bytes) > small_request_bytes) memory_.add(bytes_ - memory_.held());
  }

  void on_request_impl(beast::http::verb /*verb*/, Text method, Text target, int version, Code& /*code*/) override {
    takes_chunks = version > 10;
    charge(target.size());
    request.method.assign(method.data(), method.size());
    request.target.assign(target.data(), target.size());
    request.headers.reserve(8);
  }

  void on_field_impl(beast::http::field field, Text name, Text value, Code& /*code*/) override {
    if (is_header_done()) return;  // A trailer.
    // Beast would take the body of any other coding for the next request.
    if (field == beast::http::field::transfer_encoding && !beast::iequals(value, "chunked")) {
      throw illegal_argument("Transfer-Encoding [{}] is not supported", std::string(value));
    }
    if (field == beast::http::field::expect) expects_continue = beast::iequals(value, "100-continue");
    charge(sizeof(NamedValues::value_type) + name.size() + value.size());
    absl::AsciiStrToLower(&request.headers.emplace_back(name, value).first);
  }

  void on_header_impl(Code& /*code*/) override {
    const std::uint64_t length = content_length().value_or(0);
    if (length > max_body_bytes_) throw body_too_large(max_body_bytes_);
    // Takes no memory until the bytes come. The margin lets simdjson read the body in place.
    if (length > 0) request.body.reserve(length + 64);
  }

  std::size_t on_body_impl(Text bytes, Code& /*code*/) override {
    if (bytes.size() > max_body_bytes_ - request.body.size()) throw body_too_large(max_body_bytes_);
    charge(bytes.size());
    request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remain*/, Text bytes, Code& code) override {
    return on_body_impl(bytes, code);
  }

  void on_response_impl(int /*status*/, Text /*reason*/, int /*version*/, Code& /*code*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, Code& /*code*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, Code& /*code*/) override {}
  void on_finish_impl(Code& /*code*/) override {}

  std::size_t max_body_bytes_;
  std::size_t bytes_ = 0;
  MemoryCharge memory_;
};

}  // namespace

Error body_too_large(std::size_t max_bytes) {
  return {413, "content_too_long_exception",
          fmt::format("the request body is larger than [{}] bytes; see [http.max_content_length]", max_bytes)};
}

struct RequestReader::State {
  State(std::size_t max_header_bytes, std::size_t max_body_bytes, MemoryBudget& memory)
      : max_header_bytes(max_header_bytes), max_body_bytes(max_body_bytes), memory(memory) {}

  std::size_t max_header_bytes;
  std::size_t max_body_bytes;
  MemoryBudget& memory;
  std::optional<MessageParser> parser;
};

RequestReader::RequestReader(std::size_t max_header_bytes, std::size_t max_body_bytes, MemoryBudget& memory)
    : state_(std::make_unique<State>(max_header_bytes, max_body_bytes, memory)) {
  next();
}

RequestReader::~RequestReader() = default;

bool RequestReader::started() const { return state_->parser->got_some(); }
RawRequest& RequestReader::request() { return state_->parser->request; }
bool RequestReader::keep_alive() const { return state_->parser->keep_alive(); }
bool RequestReader::takes_chunks() const { return state_->parser->takes_chunks; }
void RequestReader::next() { state_->parser.emplace(state_->max_body_bytes, state_->memory); }

RequestReader::Progress RequestReader::read(std::string_view& bytes) {
  MessageParser& parser = *state_->parser;
  if (!parser.got_some()) bytes.remove_prefix(std::min(bytes.size(), bytes.find_first_not_of("\r\n")));
  while (!bytes.empty() && !parser.is_done()) {
    const bool in_header = !parser.is_header_done();
    beast::error_code code;
    const std::size_t used = parser.put(boost::asio::buffer(bytes.data(), bytes.size()), code);
    bytes.remove_prefix(used);
    const bool starved = code == beast::http::error::need_more;
    if (code && !starved) throw illegal_argument("this is not an HTTP/1.1 request: {}", code.message());
    if (in_header) parser.header_bytes += used;
    // The unfinished header of a chunk has the same limit.
    const std::size_t header_bytes = (in_header ? parser.header_bytes : 0) + (starved ? bytes.size() : 0);
    if (header_bytes > state_->max_header_bytes) throw headers_too_large(state_->max_header_bytes);
    if (starved) break;
  }
  if (parser.is_done()) return Progress::complete;
  const bool waits = parser.is_header_done() && std::exchange(parser.expects_continue, false);
  return waits ? Progress::needs_continue : Progress::needs_more;
}

std::string response_head(const Response& response, bool keep_alive, BodyEnd end) {
  const auto reason = beast::http::obsolete_reason(static_cast<beast::http::status>(response.status));
  std::string head;
  head.reserve(256);
  head.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ").append(reason.data(), reason.size());
  head.append("\r\ncontent-type: ").append(response.content_type);
  if (end == BodyEnd::last_chunk) head.append("\r\ntransfer-encoding: chunked");
  if (end == BodyEnd::length) head.append("\r\ncontent-length: ").append(std::to_string(response.body.size()));
  head.append("\r\nx-content-type-options: nosniff\r\nconnection: ").append(keep_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers) {
    head.append("\r\n").append(name).append(": ");
    std::ranges::replace_copy_if(value, std::back_inserter(head), absl::ascii_iscntrl, ' ');
  }
  head.append("\r\n\r\n");
  return head;
}

}  // namespace troupe
