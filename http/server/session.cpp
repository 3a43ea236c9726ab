#include "http/server/session.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>

namespace troupe {
namespace {

/// A client that moves fewer bytes than this within the stall timeout has stalled.
constexpr std::size_t least_progress = 16 << 10;
/// Past this many bytes of pipelined requests, reading pauses.
constexpr std::size_t max_read_ahead = 256 << 10;
constexpr std::chrono::seconds linger_time{5};

/// An overloaded node must still say why, and let its tasks be cancelled.
bool is_always_admitted(std::string_view target) {
  return target.starts_with("/_tasks") || target.starts_with("/_nodes") || target.starts_with("/_cat/") ||
         target.starts_with("/_cluster/");
}

}  // namespace

struct Session::TlsStream : boost::asio::ssl::stream<Socket&> {
  using stream::stream;
};

std::shared_ptr<boost::asio::ssl::context> Session::load_tls(const HttpOptions& options) {
  using Tls = boost::asio::ssl::context;
  auto tls = std::make_shared<Tls>(Tls::tls_server);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(tls->native_handle(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_cipher_list(tls->native_handle(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  boost::system::error_code failure;
  tls->use_certificate_chain_file(options.certificate_file, failure);
  if (failure) throw io_error("[{}] cannot be read as a PEM certificate", options.certificate_file);
  tls->use_private_key_file(options.key_file, Tls::pem, failure);
  if (failure || SSL_CTX_check_private_key(tls->native_handle()) != 1) {
    throw io_error("[{}] cannot be read as the PEM key of [{}]", options.key_file, options.certificate_file);
  }
  return tls;
}

Session::Session(const Context& context, Socket socket)
    : context_(context),
      executor_(socket.get_executor()),
      socket_(std::move(socket)),
      timer_(executor_),
      reader_(context.options.max_header_bytes, context.options.max_body_bytes, context.stats.body_memory) {}

Session::~Session() = default;

void Session::start(const std::optional<Error>& refusal) {
  thread_ = std::this_thread::get_id();
  boost::system::error_code ignored;
  socket_.set_option(boost::asio::ip::tcp::no_delay(true), ignored);
  enter(State::greeting);
  watch_deadline();
  if (context_.tls == nullptr) return begin(refusal);
  tls_ = std::make_unique<TlsStream>(socket_, *context_.tls);
  tls_->async_handshake(TlsStream::server, [self = shared_from_this(), refusal](const boost::system::error_code& code) {
    code || self->state_ == State::closed ? self->close() : self->begin(refusal);
  });
}

void Session::begin(const std::optional<Error>& refusal) {
  enter(State::idle);
  if (refusal) refuse(*refusal);
  read();
}

void Session::wind_down() {
  winding_down_ = true;
  keep_alive_ = false;
  if (state_ == State::running) return job_.cancel(shutting_down);
  if (state_ != State::sending || continuing_) close();
}

void Session::close() {
  state_ = State::closed;
  boost::system::error_code ignored;
  socket_.close(ignored);
  timer_.cancel();
}

void Session::enter(State state) {
  state_ = state;
  progress_ = 0;
  const HttpOptions& options = context_.options;
  if (state == State::running) {
    deadline_ = Clock::time_point::max();
  } else if (state == State::lingering) {
    deadline_ = Clock::now() + linger_time;
  } else {
    deadline_ = Clock::now() + (state == State::idle ? options.idle_timeout : options.stall_timeout);
  }
}

void Session::note_progress(std::size_t bytes) {
  if ((progress_ += bytes) >= least_progress) enter(state_);
}

// Setting a timer costs a system call, so requests only move `deadline_`, and the timer looks at it now and then.
void Session::watch_deadline() {
  timer_.expires_at(std::min(deadline_, Clock::now() + context_.options.stall_timeout));
  timer_.async_wait([this, self = shared_from_this()](const boost::system::error_code& code) {
    if (code || state_ == State::closed) return;
    if (Clock::now() >= deadline_) {
      if (state_ != State::receiving) return close();
      refuse({408, "timeout_exception", "the request stalled before its end; see [http.stall_timeout]"});
    }
    watch_deadline();
  });
}

void Session::read() {
  const bool busy = state_ == State::running || state_ == State::sending;
  if (reading_ || input_ended_ || state_ == State::closed || (busy && unparsed_.size() >= max_read_ahead)) return;
  reading_ = true;
  auto done = [self = shared_from_this()](const boost::system::error_code& code, std::size_t size) {
    self->on_read(code, size);
  };
  const auto room = boost::asio::buffer(input_);
  tls_ ? tls_->async_read_some(room, std::move(done)) : socket_.async_read_some(room, std::move(done));
}

void Session::on_read(const boost::system::error_code& code, std::size_t size) {
  reading_ = false;
  if (state_ == State::closed) return;
  const bool busy = state_ == State::running || state_ == State::sending;
  if (code) {
    // A client that has only closed its sending half looks the same, so a response is still sent.
    input_ended_ = true;
    if (state_ == State::running) job_.cancel("channel closed");
    if (!busy) close();
    return;
  }
  if (busy) {
    unparsed_.append(input_.data(), size);
  } else if (state_ != State::lingering) {
    if (state_ == State::receiving) note_progress(size);
    parse(unparsed_.empty() ? std::string_view(input_.data(), size) : unparsed_.append(input_.data(), size));
  }
  read();
}

void Session::parse(std::string_view bytes) {
  RequestReader::Progress progress{};
  try {
    progress = reader_.read(bytes);
  } catch (const std::exception&) {
    return refuse(Error::current());
  }
  if (unparsed_.empty()) {
    unparsed_ = bytes;
  } else {
    unparsed_.erase(0, unparsed_.size() - bytes.size());
  }
  if (progress == RequestReader::Progress::complete) return run();
  if (progress == RequestReader::Progress::needs_continue) {
    head_ = "HTTP/1.1 100 Continue\r\n\r\n";
    continuing_ = true;
    enter(State::sending);
    return send();
  }
  if (input_ended_) return close();
  if (state_ == State::idle && reader_.started()) enter(State::receiving);
}

void Session::run() {
  keep_alive_ = reader_.keep_alive();
  head_only_ = reader_.request().method == "HEAD";
  HttpStats& stats = context_.stats;
  const std::size_t limit = context_.options.max_running_requests;
  if (++stats.running_requests > limit && !is_always_admitted(reader_.request().target)) {
    --stats.running_requests;
    ++stats.rejected;
    response_ = Response::error(rejected("[{}] requests are running; see [http.max_concurrent_requests]", limit));
    return respond();
  }
  enter(State::running);
  job_ = start_job(
      context_.runtime, [this] { response_ = context_.api.respond(std::move(reader_.request())); },
      [self = shared_from_this()](std::optional<Error> error) mutable {
        // Most jobs end on the loop that began them.
        if (std::this_thread::get_id() == self->thread_) return self->on_job_done(error);
        const LoopExecutor executor = self->executor_;
        boost::asio::post(executor, [self = std::move(self), error = std::move(error)] { self->on_job_done(error); });
      });
  if (input_ended_) job_.cancel("channel closed");
}

void Session::on_job_done(const std::optional<Error>& error) {
  --context_.stats.running_requests;
  if (state_ == State::closed) return;
  if (error) response_ = Response::error(*error);
  respond();
  job_ = {};
}

void Session::refuse(const Error& error) {
  keep_alive_ = head_only_ = false;
  response_ = Response::error(error);
  respond();
}

void Session::respond() {
  head_ = response_head(response_, keep_alive_);
  if (head_only_) response_.body.clear();
  enter(State::sending);
  send();
  reader_.next();
}

void Session::send() {
  const std::size_t head_sent = std::min(sent_, head_.size());
  const std::array<boost::asio::const_buffer, 2> rest{boost::asio::buffer(head_) + head_sent,
                                                      boost::asio::buffer(response_.body) + (sent_ - head_sent)};
  auto done = [this, self = shared_from_this()](const boost::system::error_code& code, std::size_t size) {
    if (code || state_ == State::closed) return close();
    if ((sent_ += size) == head_.size() + response_.body.size()) return on_sent();
    note_progress(size);
    send();
  };
  tls_ ? tls_->async_write_some(rest, std::move(done)) : socket_.async_write_some(rest, std::move(done));
}

void Session::on_sent() {
  sent_ = 0;
  std::string().swap(response_.body);
  if (keep_alive_) {
    enter(std::exchange(continuing_, false) ? State::receiving : State::idle);
    parse(unparsed_);
  } else if (input_ended_ || winding_down_) {
    close();
  } else {
    boost::system::error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    enter(State::lingering);
    watch_deadline();
  }
  read();
}

}  // namespace troupe
