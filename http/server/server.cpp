#include "http/server/server.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/post.hpp>

#include "base/mutex.hpp"
#include "http/server/session.hpp"

namespace troupe {

/// Accepts connections on the first loop, and gives each to the loop that has fewest.
class HttpServer::Listener {
 public:
  Listener(const Node& node, const HttpOptions& options, const Routes& routes,
           std::span<const std::string_view> lacking)
      : runtime_(node.runtime()),
        options_(options),
        stats_(node.services().http),
        tls_(options_.key_file.empty() ? nullptr : Session::load_tls(options_)),
        api_(node.services(), options_, routes, lacking),
        acceptor_(runtime_.loop(0).get_executor()),
        pause_(acceptor_.get_executor()),
        sessions_(runtime_.loop_count()) {
    const boost::asio::ip::tcp::endpoint endpoint(boost::asio::ip::make_address(options_.host), options_.port);
    try {
      acceptor_ = Acceptor(acceptor_.get_executor(), endpoint);
    } catch (const boost::system::system_error& failure) {
      throw io_error("cannot listen on {}:{}: {}", options_.host, options_.port, failure.code().message());
    }
    stats_.set_address(endpoint.address().to_string(), acceptor_.local_endpoint().port());
    stats_.body_memory.set_limit(options_.body_memory_bytes);

    boost::asio::post(acceptor_.get_executor(), [this] { accept(); });
  }

  const HttpStats& stats() const { return stats_; }

  /// Stops accepting, and has each session's loop call `end`.
  void end_sessions(void (Session::*end)()) {
    const Lock lock(mutex_);
    if (accepting_) {
      boost::asio::post(acceptor_.get_executor(), [this] { acceptor_.close(); });
      while (accepting_) changed_.wait(mutex_);
    }
    for (const auto& of_loop : sessions_) {
      for (const auto& [session, weak] : of_loop) {
        boost::asio::post(session->executor(), [weak = weak, end] {
          if (const auto alive = weak.lock()) ((*alive).*end)();
        });
      }
    }
  }

  bool wait_for_sessions(std::chrono::nanoseconds patience) {
    const Lock lock(mutex_);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (stats_.open_connections != 0 && changed_.wait_until(mutex_, deadline)) continue;
    return stats_.open_connections == 0;
  }

 private:
  using Acceptor = boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, LoopExecutor>;
  using Sessions = std::map<Session*, std::weak_ptr<Session>>;

  void accept() {
    const Lock lock(mutex_);
    if (!acceptor_.is_open()) {
      accepting_ = false;
      return changed_.notify_all();
    }
    const std::size_t loop = std::ranges::min_element(sessions_, {}, &Sessions::size) - sessions_.begin();
    acceptor_.async_accept(runtime_.loop(loop).get_executor(),
                           [this, loop](const boost::system::error_code& code, Socket socket) {
                             if (!code) adopt(std::move(socket), loop);
                             if (!code || !acceptor_.is_open()) return accept();
                             // Most likely no file descriptor is left, which trying again at once would not change.
                             spdlog::warn("cannot accept a connection: {}", code.message());
                             pause_.expires_after(std::chrono::milliseconds(250));
                             pause_.async_wait([this](const boost::system::error_code& /*code*/) { accept(); });
                           });
  }

  void adopt(Socket socket, std::size_t loop) {
    std::optional<Error> refusal;
    ++stats_.total_connections;
    if (++stats_.open_connections > options_.max_connections) {
      ++stats_.rejected;
      refusal = rejected("[{}] connections are open; see [http.max_connections]", options_.max_connections);
    }
    std::shared_ptr<Session> session(new Session({runtime_, api_, options_, stats_, tls_.get()}, std::move(socket)),
                                     [this, loop](Session* ended) { release(ended, loop); });
    {
      const Lock lock(mutex_);
      sessions_[loop].emplace(session.get(), session);
    }
    const LoopExecutor executor = session->executor();
    boost::asio::post(executor, [session = std::move(session), refusal] { session->start(refusal); });
  }

  void release(Session* session, std::size_t loop) {
    const Lock lock(mutex_);
    sessions_[loop].erase(session);
    delete session;
    if (--stats_.open_connections == 0) changed_.notify_all();
  }

  Runtime& runtime_;
  HttpOptions options_;
  HttpStats& stats_;
  std::shared_ptr<boost::asio::ssl::context> tls_;
  RestApi api_;
  Acceptor acceptor_;
  LoopTimer pause_;

  Mutex mutex_;
  Condition changed_;
  bool accepting_ ABSL_GUARDED_BY(mutex_) = true;
  /// By loop.
  std::vector<Sessions> sessions_ ABSL_GUARDED_BY(mutex_);
};

HttpServer::HttpServer(const Node& node, const HttpOptions& options, const Routes& routes,
                       std::span<const std::string_view> lacking)
    : listener_(std::make_unique<Listener>(node, options, routes, lacking)) {}

HttpServer::~HttpServer() {
  listener_->end_sessions(&Session::wind_down);
  listener_->end_sessions(&Session::close);
  while (!listener_->wait_for_sessions(std::chrono::seconds(10))) spdlog::warn("waiting for requests that still run");
}

std::string HttpServer::address() const { return listener_->stats().address(); }

void HttpServer::drain(std::chrono::nanoseconds patience) {
  listener_->end_sessions(&Session::wind_down);
  listener_->wait_for_sessions(patience);
}

}  // namespace troupe
