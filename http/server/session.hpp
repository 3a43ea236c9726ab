#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <span>
#include <string_view>

#include "actors/runtime/job.hpp"
#include "http/server/rest_api.hpp"
#include "http/server/wire.hpp"

namespace boost::asio::ssl {
class context;
}

namespace troupe {

using LoopExecutor = boost::asio::io_context::executor_type;
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, LoopExecutor>;
using LoopTimer = boost::asio::basic_waitable_timer<std::chrono::steady_clock,
                                                    boost::asio::wait_traits<std::chrono::steady_clock>, LoopExecutor>;

/// One connection. It runs its requests one at a time, each as a job, and keeps reading meanwhile: that is how it hears
/// of a client that has gone. Only for its socket's loop thread, but for `executor`.
class Session : public std::enable_shared_from_this<Session> {
 public:
  /// What a server's sessions share; it outlives them.
  struct Context {
    Runtime& runtime;
    const RestApi& api;
    const HttpOptions& options;
    HttpStats& stats;
    /// Null for plain HTTP.
    boost::asio::ssl::context* tls;
  };

  /// Throws unless the files hold a certificate chain and its key, in PEM.
  static std::shared_ptr<boost::asio::ssl::context> load_tls(const HttpOptions& options);

  Session(const Context& context, Socket socket);
  ~Session();

  LoopExecutor executor() const { return executor_; }
  /// With a `refusal`, answers with that and closes.
  void start(const std::optional<Error>& refusal);
  /// Takes no more requests, and cancels the one that runs if it is cancellable.
  void wind_down();
  void close();

 private:
  using Clock = std::chrono::steady_clock;

  struct TlsStream;

  enum class State {
    /// In the TLS handshake.
    greeting,
    idle,
    receiving,
    running,
    sending,
    /// All is said. Input is discarded until its end: closing on unread bytes would reset the connection, and the
    /// client might lose the response.
    lingering,
    closed,
  };

  void begin(const std::optional<Error>& refusal);
  void enter(State state);
  void note_progress(std::size_t bytes);
  void watch_deadline();

  bool may_read_ahead() const;
  void read();
  void on_read(const boost::system::error_code& code, std::size_t size);
  /// Parses `bytes`, which follow all that has been parsed, and keeps the rest.
  void parse(std::string_view bytes);
  /// The 429 for a request that has come whole, if the node has no room for it.
  std::optional<Error> overload(bool for_operator) const;
  void run();
  void on_job_done(const std::optional<Error>& error);

  void refuse(const Error& error);
  void respond();
  /// From the job: the `Outlet`.
  void stream(const Response& head, std::string_view piece);
  /// Sends `piece` of a streamed body, after what `head_` holds.
  void send_piece(std::string_view piece, bool last);
  void send();
  /// Lets the job go on, if it waits for its piece to be sent.
  void end_piece();
  void on_sent();

  Context context_;
  LoopExecutor executor_;
  Socket socket_;
  /// Over `socket_`; null for plain HTTP.
  std::unique_ptr<TlsStream> tls_;
  LoopTimer timer_;
  std::thread::id thread_;
  State state_ = State::idle;
  Clock::time_point deadline_;
  std::size_t progress_ = 0;

  RequestReader reader_;
  /// What has been read but not parsed: the start of a header, or pipelined requests.
  std::string unparsed_;

  bool reading_ = false;
  bool input_ended_ = false;
  bool keep_alive_ = true;
  bool winding_down_ = false;
  bool head_only_ = false;

  JobHandle job_;
  /// It stays open until the response has been sent.
  MemoryAccountPtr account_;
  /// The job writes this; the session reads it once the job is done.
  Response response_;
  /// What is being sent, in this order.
  std::string head_;
  std::string_view body_;
  std::string_view tail_;
  std::size_t sent_ = 0;
  /// What `head_` holds is an interim response.
  bool continuing_ = false;
  /// How the body ends, once it is streamed.
  std::optional<BodyEnd> streaming_;
  /// Wakes the job, and tells it whether its piece was sent.
  std::function<void(bool)> piece_ended_;

  /// Reads go to the larger while a request is on its way, which idle connections then need not hold.
  std::array<char, 4 << 10> small_input_;
  std::unique_ptr<std::array<char, 64 << 10>> large_input_;
  std::span<char> input_;
};

}  // namespace troupe
