#include "bench/load/traffic.hpp"

#include <deque>
#include <memory>
#include <utility>

// Asio needs <utility> first.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>

#include "base/error.hpp"

namespace troupe::bench {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Endpoints = asio::ip::tcp::resolver::results_type;

/// One connection, which is opened again whenever it was closed.
class Client {
 public:
  Client(asio::io_context& loop, const Address& address, const Endpoints& endpoints,
         std::function<void(Client&, Reply)> done)
      : stream_(loop), host_(address.host + ':' + address.port), endpoints_(endpoints), done_(std::move(done)) {}

  void send(Call call, Clock::time_point due, Clock::duration patience) {
    due_ = due;
    request_ = {http::string_to_verb(call.method), call.target, 11, std::move(call.body)};
    request_.set(http::field::host, host_);
    request_.set(http::field::content_type,
                 call.target.find("_bulk") != std::string::npos ? "application/x-ndjson" : "application/json");
    request_.prepare_payload();
    stream_.expires_after(patience);
    if (stream_.socket().is_open()) return write();
    stream_.async_connect(endpoints_, [this](beast::error_code error, const auto&) {
      if (!error) stream_.socket().set_option(asio::ip::tcp::no_delay(true), error);
      error ? finish(error) : write();
    });
  }

 private:
  void write() {
    http::async_write(stream_, request_, [this](beast::error_code error, std::size_t) {
      if (error) return finish(error);
      parser_.emplace().body_limit(std::uint64_t{1} << 30);
      // Beast reads only 512 bytes at a time into a smaller one, with CPU that the server is measured on.
      buffer_.reserve(65'536);
      http::async_read(stream_, buffer_, *parser_, [this](beast::error_code failure, std::size_t) { finish(failure); });
    });
  }

  void finish(beast::error_code error) {
    Reply reply{error == beast::error::timeout ? Reply::hung_up : Reply::no_answer, error.message(),
                Clock::now() - due_};
    if (!error) {
      reply.status = static_cast<int>(parser_->get().result_int());
      reply.body = std::move(parser_->get().body());
    }
    if (error || !parser_->keep_alive()) {
      stream_.close();
      buffer_.clear();
    }
    done_(*this, std::move(reply));
  }

  beast::tcp_stream stream_;
  std::string host_;
  const Endpoints& endpoints_;
  std::function<void(Client&, Reply)> done_;
  Clock::time_point due_;
  http::request<http::string_body> request_;
  beast::flat_buffer buffer_;
  std::optional<http::response_parser<http::string_body>> parser_;
};

class Driver {
 public:
  Driver(const Traffic& traffic, const Address& address)
      : traffic_(traffic), endpoints_(asio::ip::tcp::resolver(loop_).resolve(address.host, address.port)) {
    const auto done = [this](Client& client, Reply reply) {
      traffic_.take_reply(std::move(reply));
      idle_.push_back(&client);
      send_due();
    };
    for (std::uint32_t i = 0; i < traffic.connections; ++i)
      idle_.push_back(&clients_.emplace_back(loop_, address, endpoints_, done));
  }

  void run() {
    start_ = Clock::now();
    send_due();
    loop_.run();
  }

 private:
  void send_due() {
    while (!idle_.empty() && !waiting_) {
      const bool paced = traffic_.rate > 0;
      const auto due = paced ? start_ + std::chrono::duration_cast<Clock::duration>(
                                            std::chrono::duration<double>(sent_ / traffic_.rate))
                             : Clock::now();
      if (sent_ > 0 && due >= start_ + traffic_.duration && !(traffic_.is_unfinished && traffic_.is_unfinished()))
        return;
      if (due > Clock::now()) return wait_until(due);
      std::optional<Call> call = traffic_.next_call();
      if (!call) return;
      ++sent_;
      idle_.back()->send(std::move(*call), paced ? due : Clock::now(), traffic_.patience);
      idle_.pop_back();
    }
  }

  void wait_until(Clock::time_point due) {
    waiting_ = true;
    timer_.expires_at(due);
    timer_.async_wait([this](beast::error_code) {
      waiting_ = false;
      send_due();
    });
  }

  const Traffic& traffic_;
  asio::io_context loop_{1};
  Endpoints endpoints_;
  asio::steady_timer timer_{loop_};
  std::deque<Client> clients_;
  std::vector<Client*> idle_;
  Clock::time_point start_;
  std::uint64_t sent_ = 0;
  bool waiting_ = false;
};

}  // namespace

Address Address::parse(const std::string& url) {
  constexpr std::string_view scheme = "http://";
  const std::size_t colon = url.rfind(':');
  if (!url.starts_with(scheme) || colon < scheme.size())
    throw illegal_argument("a URL has the form http://host:port, but got [{}]", url);
  return {url.substr(scheme.size(), colon - scheme.size()), url.substr(colon + 1, url.find('/', colon) - colon - 1)};
}

void Traffic::run(const Address& address) const { Driver(*this, address).run(); }

Json call(const Address& address, Call request) {
  const std::string name = request.method + ' ' + request.target;
  std::optional<Call> pending = std::move(request);
  Reply reply;
  Traffic{[&] { return std::exchange(pending, std::nullopt); }, [&](Reply got) { reply = std::move(got); }}.run(
      address);
  if (reply.status / 100 != 2)
    throw io_error("{} on {}:{} failed with {}: {}", name, address.host, address.port, reply.status,
                   reply.body.substr(0, 500));
  return Json::parse(reply.body);
}

}  // namespace troupe::bench
