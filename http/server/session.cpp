#include "http/server/session.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>

#include "actors/runtime/job_lock.hpp"
#include "actors/runtime/request_scope.hpp"

namespace troupe {
namespace {

/// A client that moves fewer bytes than this within the stall timeout has stalled.
constexpr std::size_t least_progress = 16 << 10;
/// Past this many bytes of pipelined requests, reading pauses.
constexpr std::size_t max_read_ahead = 256 << 10;
constexpr std::chrono::seconds linger_time{5};

/// An overloaded node must still say why, and let its tasks be cancelled. Such requests have this many further places,
/// and this much memory each whatever the budget.
constexpr std::size_t places_for_operators = 100;
constexpr std::size_t operators_bytes = std::size_t{4} << 20;

bool is_operators(std::string_view target) {
  return target.starts_with("/_tasks") || target.starts_with("/_nodes") || target.starts_with("/_cat/") ||
         target.starts_with("/_cluster/") || target == readiness_path;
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

// The kernel keeps what is not read, and pushes back on the client.
bool Session::may_read_ahead() const {
  const std::size_t share =
      context_.options.body_memory_bytes / 4 / std::max<std::size_t>(1, context_.stats.open_connections);
  return unparsed_.size() < std::clamp(share, small_input_.size(), max_read_ahead);
}

void Session::read() {
  const bool busy = state_ == State::running || state_ == State::sending;
  if (reading_ || input_ended_ || state_ == State::closed || (busy && !may_read_ahead())) return;
  reading_ = true;
  auto done = [self = shared_from_this()](const boost::system::error_code& code, std::size_t size) {
    self->on_read(code, size);
  };
  if (state_ != State::receiving && state_ != State::lingering) {
    large_input_.reset();
  } else if (!large_input_) {
    large_input_ = std::make_unique_for_overwrite<decltype(large_input_)::element_type>();
  }
  input_ = large_input_ ? std::span<char>(*large_input_) : small_input_;
  const auto room = boost::asio::buffer(input_.data(), input_.size());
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
    const Error error = Error::current();
    if (error.status == 429) context_.api.note_rejection(reader_.request());
    return refuse(error);
  }
  if (unparsed_.empty()) {
    unparsed_ = bytes;
  } else {
    unparsed_.erase(0, unparsed_.size() - bytes.size());
    if (unparsed_.empty()) unparsed_.shrink_to_fit();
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

std::optional<Error> Session::overload(bool for_operator) const {
  const std::size_t limit = context_.options.max_running_requests;
  if (context_.stats.running_requests > limit + (for_operator ? places_for_operators : 0))
    return rejected("[{}] requests are running; see [http.max_concurrent_requests]", limit);
  // Requests too small to be refused for their memory, and writes that must finish, may pass the budget together.
  const MemoryBudget& budget = context_.runtime.request_memory();
  if (for_operator || budget.used() <= budget.limit() + std::max(budget.limit() / 4, operators_bytes))
    return std::nullopt;
  return budget_exceeded("<http_request>", budget.used(), budget.limit());
}

void Session::run() {
  keep_alive_ = reader_.keep_alive();
  head_only_ = reader_.request().method == "HEAD";
  const bool for_operator = is_operators(reader_.request().target);
  ++context_.stats.running_requests;
  if (const std::optional<Error> refusal = overload(for_operator)) {
    ++context_.stats.rejected;
    context_.api.note_rejection(reader_.request());
    return on_job_done(refusal);
  }
  enter(State::running);
  const auto serve = [this, for_operator] {
    account_ = this_job::open_account();
    if (for_operator) account_->spare(operators_bytes);
    const RequestScope admitted(account_);
    response_ = context_.api.respond(std::move(reader_.request()),
                                     [this](const Response& head, std::string_view piece) { stream(head, piece); });
  };
  job_ = start_job(context_.runtime, serve, [self = shared_from_this()](std::optional<Error> error) mutable {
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
  // The missing end of the body tells the client.
  if (error && streaming_) return close();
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
  enter(State::sending);
  if (streaming_) {
    send_piece(response_.body, true);
  } else {
    head_ = response_head(response_, keep_alive_);
    if (!head_only_) body_ = response_.body;
    send();
  }
  reader_.next();
}

void Session::stream(const Response& head, std::string_view piece) {
  bool sent = false;
  suspend_job([&](std::function<void()> resume) {
    boost::asio::post(executor_, [&, resume = std::move(resume)] {
      piece_ended_ = [&sent, resume](bool whole) {
        sent = whole;
        resume();
      };
      if (state_ == State::closed) return end_piece();
      if (!streaming_) {
        streaming_ = reader_.takes_chunks() ? BodyEnd::last_chunk : BodyEnd::close;
        keep_alive_ = keep_alive_ && streaming_ == BodyEnd::last_chunk;
        head_ = response_head(head, keep_alive_, *streaming_);
      }
      enter(State::sending);
      send_piece(piece, false);
    });
  });
  if (!sent) throw task_cancelled("cancelled task with reason: channel closed");
}

void Session::send_piece(std::string_view piece, bool last) {
  body_ = piece;
  if (streaming_ == BodyEnd::last_chunk) {
    // An empty chunk would be the last.
    if (!piece.empty()) head_ += fmt::format("{:x}\r\n", piece.size());
    tail_ = std::string_view(last ? "\r\n0\r\n\r\n" : "\r\n").substr(piece.empty() ? 2 : 0);
  }
  send();
}

void Session::end_piece() {
  if (!piece_ended_) return;
  if (state_ == State::closed) job_.cancel("channel closed");
  std::exchange(piece_ended_, nullptr)(state_ != State::closed);
}

void Session::send() {
  std::size_t skipped = sent_;
  const auto rest_of = [&](std::string_view part) {
    const std::size_t done = std::min(skipped, part.size());
    skipped -= done;
    return boost::asio::const_buffer(part.data() + done, part.size() - done);
  };
  const std::array rest{rest_of(head_), rest_of(body_), rest_of(tail_)};
  auto done = [this, self = shared_from_this()](const boost::system::error_code& code, std::size_t size) {
    if (code || state_ == State::closed) {
      close();
      return end_piece();
    }
    if ((sent_ += size) == head_.size() + body_.size() + tail_.size()) return on_sent();
    note_progress(size);
    send();
  };
  tls_ ? tls_->async_write_some(rest, std::move(done)) : socket_.async_write_some(rest, std::move(done));
}

void Session::on_sent() {
  sent_ = 0;
  head_.clear();
  body_ = tail_ = {};
  if (piece_ended_) {
    enter(State::running);
    return end_piece();
  }
  std::string().swap(response_.body);
  streaming_.reset();
  account_.reset();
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
