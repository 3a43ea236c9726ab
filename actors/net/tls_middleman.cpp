#include "actors/net/tls_middleman.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/io/middleman_actor_impl.hpp>
#include <caf/io/network/default_multiplexer.hpp>
#include <caf/io/network/doorman_impl.hpp>
#include <caf/io/network/stream_impl.hpp>

#include "actors/net/sockets.hpp"

namespace troupe {
namespace {

namespace net = caf::io::network;

using TlsContext = std::shared_ptr<SSL_CTX>;
using TlsSession = std::unique_ptr<SSL, decltype(&SSL_free)>;

constexpr int dial_patience_seconds = 2;

TlsSession tls_session(const TlsContext& context, int socket) {
  TlsSession session(SSL_new(context.get()), SSL_free);
  SSL_set_fd(session.get(), socket);
  return session;
}

/// One connection. The accepting end shakes hands as it reads, and holds back what CAF writes until it has done so.
class TlsScribe final : public caf::io::scribe {
 public:
  TlsScribe(net::default_multiplexer& loop, TlsSession session)
      : scribe(net::conn_hdl_from_socket(SSL_get_fd(session.get()))),
        session_(std::move(session)),
        stream_(loop, SSL_get_fd(session_.get()), Records{this}) {}

  void configure_read(caf::io::receive_policy::config wanted) override {
    stream_.configure_read(wanted);
    add_to_loop();
  }
  void flush() override {
    if (SSL_is_init_finished(session_.get()) == 1) stream_.flush(this);
  }
  void graceful_shutdown() override {
    stream_.graceful_shutdown();
    detach(&stream_.backend(), false);
  }
  void add_to_loop() override { stream_.activate(this); }
  void remove_from_loop() override { stream_.passivate(); }
  void ack_writes(bool enable) override { stream_.ack_writes(enable); }
  std::vector<char>& wr_buf() override { return stream_.wr_buf(); }
  std::vector<char>& rd_buf() override { return stream_.rd_buf(); }
  std::string addr() const override {
    const auto address = net::remote_addr_of_fd(stream_.fd());
    return address ? *address : "";
  }
  std::uint16_t port() const override {
    const auto number = net::remote_port_of_fd(stream_.fd());
    return number ? *number : 0;
  }

 private:
  /// How CAF's stream reads and writes. Success with no bytes means "later".
  struct Records {
    TlsScribe* owner;

    net::rw_state read_some(std::size_t& done, int /*socket*/, void* into, std::size_t size) const {
      const bool shaking_hands = SSL_is_init_finished(session()) != 1;
      const auto state = attempt(SSL_read_ex, into, size, done);
      if (shaking_hands && state == net::rw_state::success) owner->flush();
      return state;
    }
    net::rw_state write_some(std::size_t& done, int /*socket*/, const void* from, std::size_t size) const {
      return attempt(SSL_write_ex, from, size, done);
    }
    /// The socket does not announce what OpenSSL has taken from it already.
    bool must_read_more(int /*socket*/, std::size_t /*wanted*/) const { return SSL_pending(session()) > 0; }

    net::rw_state attempt(auto transfer, auto bytes, std::size_t size, std::size_t& done) const {
      done = 0;
      ERR_clear_error();
      const int error = SSL_get_error(session(), transfer(session(), bytes, size, &done));
      const bool alive = error == SSL_ERROR_NONE || error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE;
      return alive ? net::rw_state::success : net::rw_state::failure;
    }
    SSL* session() const { return owner->session_.get(); }
  };

  TlsSession session_;
  net::stream_impl<Records> stream_;
};

class TlsDoorman final : public net::doorman_impl {
 public:
  TlsDoorman(net::default_multiplexer& loop, int socket, TlsContext context)
      : doorman_impl(loop, socket), context_(std::move(context)) {}

  bool new_connection() override {
    if (detached()) return false;
    TlsSession session = tls_session(context_, acceptor_.accepted_socket());
    SSL_set_accept_state(session.get());
    const auto accepted = caf::make_counted<TlsScribe>(acceptor_.backend(), std::move(session));
    parent()->add_scribe(accepted);
    return doorman::new_connection(&acceptor_.backend(), accepted->hdl());
  }

 private:
  TlsContext context_;
};

/// It has a thread of its own, and may block.
class TlsMiddleman final : public caf::io::middleman_actor_impl {
 public:
  TlsMiddleman(caf::actor_config& config, caf::actor broker, TlsContext context)
      : middleman_actor_impl(config, std::move(broker)), context_(std::move(context)) {}

 private:
  caf::expected<caf::io::scribe_ptr> connect(const std::string& host, std::uint16_t port) override {
    const int socket = connect_patiently(host, std::to_string(port), dial_patience_seconds);
    if (socket < 0) return caf::sec::cannot_connect_to_node;
    TlsSession session = tls_session(context_, socket);
    if (SSL_connect(session.get()) == 1) return caf::make_counted<TlsScribe>(loop(), std::move(session));
    ::close(socket);
    return caf::sec::cannot_connect_to_node;
  }

  caf::expected<caf::io::doorman_ptr> open(std::uint16_t port, const char* address, bool reuse) override {
    auto socket = net::new_tcp_acceptor_impl(port, address, reuse);
    if (!socket) return std::move(socket.error());
    return caf::make_counted<TlsDoorman>(loop(), *socket, context_);
  }

  net::default_multiplexer& loop() { return dynamic_cast<net::default_multiplexer&>(system().middleman().backend()); }

  TlsContext context_;
};

}  // namespace

caf::io::middleman_actor spawn_tls_middleman(caf::actor_system& system, const Settings& node_settings) {
  return system.spawn<TlsMiddleman, caf::detached + caf::hidden>(
      system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP")), mutual_tls_context(node_settings));
}

}  // namespace troupe
