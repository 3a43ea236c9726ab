#include "actors/services/rewrites/remote_call.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/fiber.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::size_t most_reply_bytes = 100 << 20;

/// A connection with an I/O context of its own, which the job polls between sleeps: a cancel then simply destroys it.
class RemoteConnection {
 public:
  explicit RemoteConnection(const RemoteHost& remote) : remote_(remote) {}

  void connect() {
    asio::ip::tcp::resolver resolver(context_);
    resolver.async_resolve(remote_.host, remote_.port, [this](error_code error, const auto& addresses) {
      if (error) return done_(error, 0);
      asio::async_connect(socket_, addresses, [this](error_code failure, const auto&) { done_(failure, 0); });
    });
    check(await(remote_.connect_timeout));
    if (remote_.tls) shake_hands();
  }

  void send(std::string_view bytes) {
    for (; !bytes.empty(); bytes.remove_prefix(transferred_)) {
      const asio::const_buffer buffer(bytes.data(), bytes.size());
      tls_ ? tls_->async_write_some(buffer, done_) : socket_.async_write_some(buffer, done_);
      check(await(remote_.socket_timeout));
    }
  }

  RemoteResponse receive() {
    namespace http = boost::beast::http;
    http::response_parser<http::string_body> parser;
    parser.body_limit(most_reply_bytes);
    std::string unparsed;
    std::array<char, 64 << 10> chunk;
    while (!parser.is_done()) {
      error_code error;
      if (!unparsed.empty()) {
        unparsed.erase(0, parser.put(asio::buffer(unparsed), error));
        if (!error) continue;
        if (error == http::error::body_limit || unparsed.size() > most_reply_bytes) throw too_large();
        if (error != http::error::need_more) check(error);
      }
      const asio::mutable_buffer buffer(chunk.data(), chunk.size());
      tls_ ? tls_->async_read_some(buffer, done_) : socket_.async_read_some(buffer, done_);
      error = await(remote_.socket_timeout);
      unparsed.append(chunk.data(), transferred_);
      if (error == asio::error::eof && parser.is_header_done()) parser.put_eof(error = {});
      check(error);
    }
    return {static_cast<int>(parser.get().result_int()), std::move(parser.get().body())};
  }

 private:
  struct Completion {
    void operator()(error_code error, std::size_t transferred = 0) const {
      connection->outcome_ = error;
      connection->transferred_ = transferred;
    }

    RemoteConnection* connection;
  };

  static asio::ssl::context trust_in(const std::string& ca_file) {
    asio::ssl::context context(asio::ssl::context::tls_client);
    error_code error;
    ca_file.empty() ? context.set_default_verify_paths(error) : context.load_verify_file(ca_file, error);
    if (error) throw illegal_argument("cannot read certificates from [{}]: {}", ca_file, error.message());
    context.set_verify_mode(asio::ssl::verify_peer);
    return context;
  }

  void shake_hands() {
    // Reading the system's certificates takes a while, so it is done once.
    static asio::ssl::context system_trust = trust_in("");
    asio::ssl::context& trust = remote_.ca_file.empty() ? system_trust : own_trust_.emplace(trust_in(remote_.ca_file));
    SSL* const session = tls_.emplace(socket_, trust).native_handle();
    if (SSL_set1_host(session, remote_.host.c_str()) != 1 ||
        SSL_set_tlsext_host_name(session, remote_.host.c_str()) != 1) {
      check(asio::error::invalid_argument);
    }
    tls_->async_handshake(asio::ssl::stream_base::client, done_);
    check(await(remote_.connect_timeout));
  }

  error_code await(std::chrono::nanoseconds timeout) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    checkpoint();
    for (context_.restart(), context_.poll(); !outcome_; context_.poll()) {
      const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
      if (waited > timeout) return asio::error::timed_out;
      if (Fiber::current() == nullptr) {
        context_.run_one_for(timeout - waited);
      } else {
        this_job::sleep_for(std::min<std::chrono::nanoseconds>(200us + waited / 8, 50ms));
      }
    }
    return *std::exchange(outcome_, std::nullopt);
  }

  void check(error_code error) const {
    if (error)
      throw Error(502, "connect_exception",
                  fmt::format("cannot read from [{}]: {}", remote_.authority, error.message()));
  }

  static Error too_large() {
    return illegal_argument("Remote responded with a chunk that was larger than {}. Use a smaller batch size.",
                            byte_size_text(most_reply_bytes));
  }

  const RemoteHost& remote_;
  asio::io_context context_{1};
  asio::ip::tcp::socket socket_{context_};
  std::optional<asio::ssl::context> own_trust_;
  std::optional<asio::ssl::stream<asio::ip::tcp::socket&>> tls_;
  Completion done_{this};
  std::optional<error_code> outcome_;
  std::size_t transferred_ = 0;
};

}  // namespace

RemoteResponse call_remote(const RemoteHost& remote, std::string_view method, std::string_view target,
                           std::string_view body) {
  std::string request = fmt::format(
      "{} {}{} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}\r\n",
      method, remote.path_prefix, target, remote.authority, body.size());
  for (const auto& [name, value] : remote.headers) request += fmt::format("{}: {}\r\n", name, value);
  request.append("\r\n").append(body);

  RemoteConnection connection(remote);
  connection.connect();
  connection.send(request);
  return connection.receive();
}

}  // namespace troupe
