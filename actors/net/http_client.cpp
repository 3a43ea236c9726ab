#include "actors/net/http_client.hpp"

#include <curl/curl.h>
#include <openssl/ssl.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <utility>

#include "actors/net/socket_watch.hpp"
#include "actors/net/sockets.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// A request that meets the server's closing of an idle connection fails, so the client gives one up first. Servers
/// commonly wait five seconds or more.
constexpr long most_idle_seconds = 2;
constexpr std::chrono::milliseconds longest_listener_silence{100};

using CurlMulti = std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)>;
using CurlEasy = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

void check_curl(CURLcode code) {
  if (code != CURLE_OK) throw illegal_state("libcurl has failed: {}", curl_easy_strerror(code));
}

void check_curl(CURLMcode code) {
  if (code != CURLM_OK) throw illegal_state("libcurl has failed: {}", curl_multi_strerror(code));
}

CurlMulti new_curl_multi() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  check_curl(started);
  return {curl_multi_init(), curl_multi_cleanup};
}

CurlList header_lines(const HttpEndpoint& endpoint) {
  // To libcurl, "Name:" leaves out a header of its own, and "Name;" is one with an empty value.
  std::vector<std::string> lines{"Host: " + endpoint.authority, "Content-Type: application/json", "Accept:", "Expect:"};
  for (const auto& [name, value] : endpoint.headers) {
    lines.push_back(value.find_first_not_of(' ') == std::string::npos ? name + ';'
                                                                      : fmt::format("{}: {}", name, value));
  }
  CurlList list(nullptr, curl_slist_free_all);
  for (const std::string& line : lines) {
    curl_slist* const head = curl_slist_append(list.get(), line.c_str());
    if (head == nullptr) throw std::bad_alloc();
    if (!list) list.reset(head);
  }
  return list;
}

/// Within what libcurl takes, to which 0 is its default.
std::chrono::milliseconds curl_timeout(std::chrono::nanoseconds timeout) {
  using std::chrono::milliseconds;
  return std::clamp(std::chrono::ceil<milliseconds>(timeout), milliseconds(1), milliseconds(INT_MAX));
}

/// libcurl makes a context for each connection, and would read the files again for each.
bool share_certificates(SSL_CTX* from, SSL_CTX* to) {
  X509_STORE* const authorities = SSL_CTX_get_cert_store(from);
  if (SSL_CTX_set1_verify_cert_store(to, authorities) != 1) return false;
  X509* const own = SSL_CTX_get0_certificate(from);
  STACK_OF(X509)* chain = nullptr;
  return own == nullptr ||
         (SSL_CTX_set1_chain_cert_store(to, authorities) == 1 && SSL_CTX_get0_chain_certs(from, &chain) == 1 &&
          SSL_CTX_use_cert_and_key(to, own, SSL_CTX_get0_privatekey(from), chain, 1) == 1);
}

}  // namespace

/// libcurl's handles for one connection, which it opens at the first call. After a call that throws, it is only fit to
/// be destroyed.
class HttpClient::Connection {
 public:
  explicit Connection(const HttpEndpoint& endpoint) : endpoint_(endpoint), headers_(header_lines(endpoint)) {
    if (!multi_ || !easy_) throw std::bad_alloc();
    check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, on_socket));
    check_curl(curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this));
    set(CURLOPT_URL, fmt::format("{}://{}/", endpoint.tls ? "https" : "http", endpoint.authority).c_str());
    set(CURLOPT_PROXY, "");
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_MAXAGE_CONN, most_idle_seconds);
    set(CURLOPT_DNS_CACHE_TIMEOUT, 0L);
    // Without it, a transfer that ends during the lookup of a name blocks until that lookup does.
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_BUFFERSIZE, 64L << 10);
    set(CURLOPT_MAXFILESIZE_LARGE,
        static_cast<curl_off_t>(std::min<std::size_t>(endpoint.most_reply_bytes, INT64_MAX)));
    set(CURLOPT_ERRORBUFFER, error_text_.data());
    set(CURLOPT_PREREQFUNCTION, on_sending);
    set(CURLOPT_PREREQDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    set(CURLOPT_CAINFO, static_cast<const char*>(nullptr));
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    set(CURLOPT_SSL_CTX_FUNCTION, on_handshake);
    set(CURLOPT_SSL_CTX_DATA, this);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  /// Whether it is open, and the server has said nothing since its last reply. libcurl's own test takes the closing
  /// message of TLS for a sign of life.
  bool is_reusable() const {
    pollfd idle{.fd = socket_, .events = POLLIN};
    return socket_ != CURL_SOCKET_BAD && ::poll(&idle, 1, 0) == 0;
  }

  HttpReply call(std::string_view method, std::string_view target, std::string_view body,
                 std::optional<std::chrono::nanoseconds> patience) {
    set(CURLOPT_TIMEOUT_MS, long{endpoint_.call_timeout.count()});
    begin(method, target, body, patience.value_or(endpoint_.connect_timeout));
    if (const CURLcode code = transfer(patience.value_or(endpoint_.stall_timeout)); code != CURLE_OK) fail(code);
    socket_ = info<curl_socket_t>(CURLINFO_ACTIVESOCKET);
    check_curl(curl_multi_remove_handle(multi_.get(), easy_.get()));
    return {static_cast<int>(info<long>(CURLINFO_RESPONSE_CODE)), std::move(call_.body)};
  }

  /// Afterwards it is only fit to be destroyed.
  void follow(std::string_view method, std::string_view target, std::string_view body, const Listener& listen) {
    begin(method, target, body, endpoint_.connect_timeout);
    for (Deadline silent = Deadline::clock::now() + longest_listener_silence;;) {
      const std::optional<CURLcode> ended = act_on(await_sockets(silent));
      if (!call_.body.empty() || Deadline::clock::now() >= silent) {
        if (!listen(std::exchange(call_.body, {}))) return;
        silent = Deadline::clock::now() + longest_listener_silence;
      }
      if (ended == CURLE_OK) return;
      if (ended) fail(*ended);
    }
  }

 private:
  /// How far a call has come.
  struct Progress {
    bool connected = false;
    bool sent = false;
    bool too_large = false;
    std::string body;
  };

  template <class Value>
  void set(CURLoption option, Value value) {
    check_curl(curl_easy_setopt(easy_.get(), option, value));
  }

  template <class Value>
  Value info(CURLINFO name) const {
    Value value{};
    check_curl(curl_easy_getinfo(easy_.get(), name, &value));
    return value;
  }

  void begin(std::string_view method, std::string_view target, std::string_view body,
             std::chrono::nanoseconds connect_timeout) {
    call_ = {};
    set(CURLOPT_CONNECTTIMEOUT_MS, long{curl_timeout(connect_timeout).count()});
    set(CURLOPT_CUSTOMREQUEST, std::string(method).c_str());
    set(CURLOPT_REQUEST_TARGET, fmt::format("{}{}", endpoint_.path_prefix, target).c_str());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    // Given null, libcurl would read standard input.
    set(CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
    check_curl(curl_multi_add_handle(multi_.get(), easy_.get()));
  }

  /// Returns nothing at the deadline, or when libcurl's own timer is due.
  std::vector<SocketWatch::Event> await_sockets(Deadline deadline) {
    long millis = -1;
    check_curl(curl_multi_timeout(multi_.get(), &millis));
    const Deadline timer = millis < 0 ? no_deadline : Deadline::clock::now() + std::chrono::milliseconds(millis);
    return sockets_.wait(std::min(timer, deadline));
  }

  /// Returns how the transfer has ended, if it has.
  std::optional<CURLcode> act_on(const std::vector<SocketWatch::Event>& events) {
    int count = 0;
    if (events.empty()) check_curl(curl_multi_socket_action(multi_.get(), CURL_SOCKET_TIMEOUT, 0, &count));
    for (const auto& [socket, readable, writable] : events) {
      const int mask = (readable ? CURL_CSELECT_IN : 0) | (writable ? CURL_CSELECT_OUT : 0);
      check_curl(curl_multi_socket_action(multi_.get(), socket, mask, &count));
    }
    const CURLMsg* const ended = curl_multi_info_read(multi_.get(), &count);
    return ended != nullptr ? std::optional(ended->data.result) : std::nullopt;
  }

  /// Drives the transfer to its end. It times a stall itself, since libcurl's limit counts whole seconds of an average.
  CURLcode transfer(std::chrono::nanoseconds stall_timeout) {
    for (Deadline stalled = no_deadline;;) {
      const std::vector<SocketWatch::Event> events = await_sockets(stalled);
      if (events.empty() && Deadline::clock::now() >= stalled) return CURLE_OPERATION_TIMEDOUT;
      if (const std::optional<CURLcode> ended = act_on(events)) return *ended;
      if (call_.sent && (!events.empty() || stalled == no_deadline))
        stalled = Deadline::clock::now() + curl_timeout(stall_timeout);
    }
  }

  [[noreturn]] void fail(CURLcode code) const {
    if (call_.too_large || code == CURLE_FILESIZE_EXCEEDED) {
      throw illegal_argument("Remote responded with a chunk that was larger than {}. Use a smaller batch size.",
                             byte_size_text(endpoint_.most_reply_bytes));
    }
    NoReply::Why why = call_.connected ? NoReply::Why::interrupted : NoReply::Why::unreachable;
    if (code == CURLE_PEER_FAILED_VERIFICATION && !call_.sent) why = NoReply::Why::untrusted;
    throw NoReply(why, endpoint_.authority, problem_of(code));
  }

  std::string problem_of(CURLcode code) const {
    if (code == CURLE_OPERATION_TIMEDOUT) return std::strerror(ETIMEDOUT);
    const bool tried_again = call_.sent && (code == CURLE_ABORTED_BY_CALLBACK || code == CURLE_COULDNT_CONNECT);
    if (tried_again || code == CURLE_GOT_NOTHING) return "the connection was closed before the reply";
    const auto number = static_cast<int>(info<long>(CURLINFO_OS_ERRNO));
    if (code == CURLE_COULDNT_CONNECT && number != 0) return std::strerror(number);
    return error_text_.front() != '\0' ? error_text_.data() : curl_easy_strerror(code);
  }

  static int on_socket(CURL* /*easy*/, curl_socket_t socket, int wanted, void* self, void* /*socket_data*/) noexcept {
    const SocketWatch::Event event{.socket = socket,
                                   .readable = wanted == CURL_POLL_IN || wanted == CURL_POLL_INOUT,
                                   .writable = wanted == CURL_POLL_OUT || wanted == CURL_POLL_INOUT};
    return static_cast<Connection*>(self)->sockets_.watch(event) ? 0 : -1;
  }

  static CURLcode on_handshake(CURL* /*easy*/, void* context, void* self) noexcept {
    auto& connection = *static_cast<Connection*>(self);
    connection.call_.connected = true;
    const bool shared = share_certificates(connection.endpoint_.tls_context.get(), static_cast<SSL_CTX*>(context));
    return shared ? CURLE_OK : CURLE_SSL_CERTPROBLEM;
  }

  /// If a kept connection ends before the first byte of the reply, libcurl sends the request again on a new one,
  /// whatever its method, and no option stops that. The server may have acted on the first, so this refuses the second.
  static int on_sending(void* self, char* /*peer*/, char* /*local*/, int /*peer_port*/, int /*local_port*/) noexcept {
    Progress& call = static_cast<Connection*>(self)->call_;
    call.connected = true;
    return std::exchange(call.sent, true) ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* self) noexcept {
    auto& connection = *static_cast<Connection*>(self);
    Progress& call = connection.call_;
    call.too_large = size > connection.endpoint_.most_reply_bytes - call.body.size();
    if (call.too_large) return CURL_WRITEFUNC_ERROR;
    try {
      call.body.append(bytes, size);
    } catch (const std::bad_alloc&) {
      return CURL_WRITEFUNC_ERROR;
    }
    return size;
  }

  const HttpEndpoint& endpoint_;
  CurlList headers_;
  SocketWatch sockets_;
  std::array<char, CURL_ERROR_SIZE> error_text_{};
  Progress call_;
  curl_socket_t socket_ = CURL_SOCKET_BAD;
  /// These use the members above until they are destroyed.
  CurlMulti multi_ = new_curl_multi();
  CurlEasy easy_{curl_easy_init(), curl_easy_cleanup};
};

NoReply::NoReply(Why why, std::string_view authority, std::string problem)
    : Error(connect_error("cannot read from [{}]: {}", authority, problem)), why(why), problem(std::move(problem)) {}

HttpClient::HttpClient(HttpEndpoint endpoint) : endpoint_(std::move(endpoint)) {
  if (endpoint_.tls && !endpoint_.tls_context) endpoint_.tls_context = system_tls_context();
}

HttpClient::~HttpClient() = default;

HttpReply HttpClient::send(std::string_view method, std::string_view target, std::string_view body,
                           std::optional<std::chrono::nanoseconds> patience) const {
  std::unique_ptr<Connection> connection = take_connection();
  HttpReply reply = connection->call(method, target, body, patience);
  const Lock lock(mutex_);
  idle_.push_back(std::move(connection));
  return reply;
}

void HttpClient::follow(std::string_view method, std::string_view target, std::string_view body,
                        const Listener& listen) const {
  Connection(endpoint_).follow(method, target, body, listen);
}

std::unique_ptr<HttpClient::Connection> HttpClient::take_connection() const {
  for (;;) {
    std::unique_ptr<Connection> kept;
    {
      const Lock lock(mutex_);
      if (idle_.empty()) break;
      kept = std::move(idle_.back());
      idle_.pop_back();
    }
    if (kept->is_reusable()) return kept;
  }
  return std::make_unique<Connection>(endpoint_);
}

}  // namespace troupe
