#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <thread>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

namespace troupe::test {

/// Stands before a port of the loopback, and holds back the first bytes that come from there on each connection: for
/// `first_delay` on the first connection, and for `later_delay` on the others.
class SlowRelay {
 public:
  SlowRelay(std::uint16_t target, std::chrono::milliseconds first_delay, std::chrono::milliseconds later_delay)
      : target_(target), later_delay_(later_delay) {
    accept(first_delay);
    thread_ = std::thread([this] { loop_.run(); });
  }

  ~SlowRelay() {
    loop_.stop();
    thread_.join();
  }

  std::uint16_t port() const { return port_; }

 private:
  using Tcp = boost::asio::ip::tcp;
  using Socket = std::shared_ptr<Tcp::socket>;
  using Failure = boost::system::error_code;

  static Tcp::endpoint loopback(std::uint16_t port) { return {boost::asio::ip::address_v4::loopback(), port}; }

  static void pump(const Socket& from, const Socket& to) {
    const auto bytes = std::make_shared<std::array<char, 4096>>();
    from->async_read_some(boost::asio::buffer(*bytes), [=](Failure failure, std::size_t size) {
      if (!failure) boost::asio::write(*to, boost::asio::buffer(*bytes, size), failure);
      failure ? void(to->shutdown(Tcp::socket::shutdown_send, failure)) : pump(from, to);
    });
  }

  void accept(std::chrono::milliseconds delay) {
    const auto near = std::make_shared<Tcp::socket>(loop_);
    acceptor_.async_accept(*near, [this, near, delay](Failure failure) {
      const auto far = std::make_shared<Tcp::socket>(loop_);
      far->connect(loopback(target_), failure);
      pump(near, far);
      const auto timer = std::make_shared<boost::asio::steady_timer>(loop_, delay);
      timer->async_wait([timer, near, far](Failure /*failure*/) { pump(far, near); });
      accept(later_delay_);
    });
  }

  std::uint16_t target_;
  std::chrono::milliseconds later_delay_;
  boost::asio::io_context loop_;
  Tcp::acceptor acceptor_{loop_, loopback(0)};
  std::uint16_t port_ = acceptor_.local_endpoint().port();
  std::thread thread_;
};

}  // namespace troupe::test
