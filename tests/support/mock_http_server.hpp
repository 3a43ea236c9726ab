#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "base/mutex.hpp"

namespace troupe::test {

/// A port on the loopback. Unless it listens, it refuses connections.
class LoopbackPort {
 public:
  LoopbackPort() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket_, generic, size) != 0 || ::getsockname(socket_, generic, &size) != 0)
      throw std::runtime_error("no port is free");
    number_ = ntohs(address.sin_port);
  }
  LoopbackPort(const LoopbackPort&) = delete;
  LoopbackPort& operator=(const LoopbackPort&) = delete;
  ~LoopbackPort() { ::close(socket_); }

  int socket() const { return socket_; }
  int number() const { return number_; }
  std::string authority() const { return fmt::format("127.0.0.1:{}", number_); }
  std::string url() const { return "http://" + authority(); }

 private:
  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int number_ = 0;
};

/// The server's end of a connection.
class MockPeer {
 public:
  MockPeer(int socket, SSL_CTX* tls) : stream_(BIO_new_socket(socket, BIO_NOCLOSE)) {
    if (tls != nullptr) stream_ = BIO_push(BIO_new_ssl(tls, 0), stream_);
  }
  MockPeer(const MockPeer&) = delete;
  MockPeer& operator=(const MockPeer&) = delete;
  ~MockPeer() { BIO_free_all(stream_); }

  /// The next request, head and body; empty once the client has hung up.
  std::string read() {
    std::string request;
    while (!request.ends_with("\r\n\r\n")) {
      if (!read_more(request, 1)) return {};
    }
    constexpr std::string_view length = "Content-Length: ";
    return read_more(request, std::stoul(request.substr(request.find(length) + length.size()))) ? request : "";
  }

  bool write(std::string_view bytes) {
    for (std::size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
      if (BIO_write_ex(stream_, bytes.data(), bytes.size(), &size) != 1) return false;
    }
    return true;
  }

  bool reply(std::string_view body, int status = 200) {
    return write(fmt::format("HTTP/1.1 {} Said\r\nContent-Length: {}\r\n\r\n{}", status, body.size(), body));
  }

 private:
  bool read_more(std::string& text, std::size_t count) {
    text.resize(text.size() + count);
    for (std::size_t size = 0; count > 0; count -= size) {
      if (BIO_read_ex(stream_, text.data() + text.size() - count, count, &size) != 1) return false;
    }
    return true;
  }

  BIO* stream_;
};

/// Gives each request to `answer`, on a thread of its connection, and hangs up if that returns false.
class MockHttpServer : public LoopbackPort {
 public:
  using Answer = std::function<bool(MockPeer& peer, const std::string& request)>;

  explicit MockHttpServer(Answer answer, std::shared_ptr<SSL_CTX> tls = nullptr)
      : answer_(std::move(answer)), tls_(std::move(tls)) {
    std::signal(SIGPIPE, SIG_IGN);
    ::listen(socket(), 128);
    acceptor_ = std::thread([this] {
      for (int accepted = 0; (accepted = ::accept4(socket(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
        const Lock lock(mutex_);
        connections_.emplace_back(accepted, std::thread([this, accepted] { serve(accepted); }));
      }
    });
  }

  ~MockHttpServer() {
    ::shutdown(socket(), SHUT_RDWR);
    acceptor_.join();
    Connections connections;
    {
      const Lock lock(mutex_);
      connections.swap(connections_);
    }
    for (auto& [accepted, thread] : connections) {
      ::shutdown(accepted, SHUT_RDWR);
      thread.join();
      ::close(accepted);
    }
  }

  std::size_t connection_count() const {
    const Lock lock(mutex_);
    return connections_.size();
  }

  std::vector<std::string> requests() const {
    const Lock lock(mutex_);
    return requests_;
  }

  void await_requests(std::size_t count) {
    const Lock lock(mutex_);
    while (requests_.size() < count) changed_.wait(mutex_);
  }

  /// Until that many connections have been ended, by either side.
  void await_ended(std::size_t count) {
    const Lock lock(mutex_);
    while (ended_ < count) changed_.wait(mutex_);
  }

 private:
  using Connections = std::vector<std::pair<int, std::thread>>;

  void serve(int accepted) {
    for (MockPeer peer(accepted, tls_.get());;) {
      const std::string request = peer.read();
      if (request.empty()) break;
      note(request);
      if (!answer_(peer, request)) break;
    }
    ::shutdown(accepted, SHUT_RDWR);
    const Lock lock(mutex_);
    ++ended_;
    changed_.notify_all();
  }

  void note(const std::string& request) {
    const Lock lock(mutex_);
    requests_.push_back(request);
    changed_.notify_all();
  }

  Answer answer_;
  std::shared_ptr<SSL_CTX> tls_;
  mutable Mutex mutex_;
  Condition changed_;
  Connections connections_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> requests_ ABSL_GUARDED_BY(mutex_);
  std::size_t ended_ ABSL_GUARDED_BY(mutex_) = 0;
  std::thread acceptor_;
};

}  // namespace troupe::test
