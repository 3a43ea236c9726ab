#include "actors/net/http_client.hpp"

#include <absl/cleanup/cleanup.h>
#include <gmock/gmock.h>
#include <openssl/x509v3.h>

#include <future>

#include "actors/runtime/job.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/mock_http_server.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using test::MockHttpServer;
using test::MockPeer;
using testing::HasSubstr;
using Why = NoReply::Why;

bool echo_body(MockPeer& peer, const std::string& request) {
  return peer.reply(request.substr(request.find("\r\n\r\n") + 4));
}

bool stay_silent(MockPeer& /*peer*/, const std::string& /*request*/) { return true; }

MockHttpServer::Answer say_and_hang_up(std::string bytes) {
  return [bytes = std::move(bytes)](MockPeer& peer, const std::string& /*request*/) {
    peer.write(bytes);
    return false;
  };
}

HttpEndpoint endpoint_at(const test::LoopbackPort& port) { return HttpEndpoint::of_url(port.url()).value(); }

HttpEndpoint tls_endpoint_at(const test::LoopbackPort& port, std::shared_ptr<SSL_CTX> context) {
  HttpEndpoint endpoint = HttpEndpoint::of_url("https://" + port.authority()).value();
  endpoint.tls_context = std::move(context);
  return endpoint;
}

std::optional<Why> why_no_reply(const HttpClient& client, std::string_view body = {}) {
  try {
    client.send("POST", "/", body);
  } catch (const NoReply& failure) {
    return failure.why;
  }
  return std::nullopt;
}

/// A certificate that signs itself.
class SelfSigned {
 public:
  explicit SelfSigned(const char* alternative_name) {
    X509* const made = certificate_.get();
    X509_set_version(made, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(made), -3600);
    X509_gmtime_adj(X509_getm_notAfter(made), 3600);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>("mock"), -1, -1, 0);
    X509_set_issuer_name(made, X509_get_subject_name(made));
    X509_set_pubkey(made, key_.get());
    X509_EXTENSION* const names = X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, alternative_name);
    X509_add_ext(made, names, -1);
    X509_EXTENSION_free(names);
    X509_sign(made, key_.get(), EVP_sha256());
  }

  /// A context that trusts it.
  std::shared_ptr<SSL_CTX> trusted() const {
    std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()), certificate_.get());
    return context;
  }

  /// One that shows it too.
  std::shared_ptr<SSL_CTX> shown() const {
    std::shared_ptr<SSL_CTX> context = trusted();
    SSL_CTX_use_cert_and_key(context.get(), certificate_.get(), key_.get(), nullptr, 1);
    return context;
  }

 private:
  std::shared_ptr<EVP_PKEY> key_{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::shared_ptr<X509> certificate_{X509_new(), X509_free};
};

/// Each test runs on a thread, where calls block, and in a job.
class HttpCall : public testing::TestWithParam<bool> {
 protected:
  static void run(const std::function<void()>& calls) {
    if (!GetParam()) return calls();
    Runtime runtime({.loops = 2});
    run_job(runtime, calls);
  }
};

INSTANTIATE_TEST_SUITE_P(, HttpCall, testing::Bool(),
                         [](const auto& test) { return test.param ? "InAJob" : "OnAThread"; });

TEST_P(HttpCall, SendsWhatItIsGivenAndNothingElse) {
  const MockHttpServer server(echo_body);
  HttpEndpoint endpoint = HttpEndpoint::of_url(server.url() + "/prefix/").value();
  endpoint.headers = {{"Accept", "text/plain"}, {"X-Empty", ""}};
  endpoint.log_in("a", "b");
  const HttpClient client(endpoint);
  run([&] {
    client.send("DELETE", "/../%2e/./x?q=%20", "{}");
    client.send("GET", "/");
  });
  const std::string head = fmt::format(
      " HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json\r\nAccept: text/plain\r\nX-Empty:\r\n"
      "Authorization: Basic YTpi\r\nContent-Length: ",
      server.authority());
  EXPECT_THAT(server.requests(), testing::ElementsAre("DELETE /prefix/../%2e/./x?q=%20" + head + "2\r\n\r\n{}",
                                                      "GET /prefix/" + head + "0\r\n\r\n"));
}

TEST_P(HttpCall, CarriesBodiesOfAnySizeOnOneConnection) {
  const SelfSigned certificate("IP:127.0.0.1");
  for (const bool tls : {false, true}) {
    const MockHttpServer server(echo_body, tls ? certificate.shown() : nullptr);
    const HttpClient client(tls ? tls_endpoint_at(server, certificate.trusted()) : endpoint_at(server));
    run([&] {
      for (const std::size_t size : {0, 1, 16 << 10, (64 << 10) + 1, 6 << 20, 3}) {
        std::string body(size, '\0');
        for (std::size_t at = 0; at < size; at += 251) body[at] = static_cast<char>(at);
        EXPECT_TRUE(client.send("POST", "/", body).body == body) << size;
      }
    });
    EXPECT_EQ(server.connection_count(), 1U);
  }
}

TEST_P(HttpCall, ReadsAReplyInChunksOrToTheEndOfTheConnection) {
  for (const char* reply : {"HTTP/1.1 404 No\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n",
                            "HTTP/1.0 404 No\r\n\r\nabc"}) {
    const MockHttpServer server(say_and_hang_up(reply));
    run([&] {
      const auto [status, body] = HttpClient(endpoint_at(server)).send("GET", "/");
      EXPECT_EQ(status, 404);
      EXPECT_EQ(body, "abc");
    });
  }
}

TEST_P(HttpCall, FailsOnAReplyThatIsCutShortOrNoHttp) {
  for (const char* reply : {"", "hello, who is there?\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc",
                            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n"}) {
    const MockHttpServer server(say_and_hang_up(reply));
    run([&] { EXPECT_EQ(why_no_reply(HttpClient(endpoint_at(server))), Why::interrupted) << reply; });
  }
}

TEST_P(HttpCall, NeverSendsARequestAgainWhenAKeptConnectionDies) {
  const MockHttpServer server(
      [](MockPeer& peer, const std::string& request) { return !request.ends_with("fatal") && peer.reply("{}"); });
  const HttpClient client(endpoint_at(server));
  run([&] {
    client.send("POST", "/");
    EXPECT_EQ(why_no_reply(client, "fatal"), Why::interrupted);
    EXPECT_EQ(client.send("POST", "/").body, "{}");
  });
  EXPECT_EQ(server.requests().size(), 3U);
}

TEST_P(HttpCall, ReplacesAConnectionThatTheServerHasClosedMeanwhile) {
  const SelfSigned certificate("IP:127.0.0.1");
  for (const bool tls : {false, true}) {
    MockHttpServer server(say_and_hang_up("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"),
                          tls ? certificate.shown() : nullptr);
    const HttpClient client(tls ? tls_endpoint_at(server, certificate.trusted()) : endpoint_at(server));
    for (std::size_t calls = 1; calls <= 3; ++calls) {
      run([&] { EXPECT_EQ(client.send("POST", "/").body, "{}"); });
      server.await_ended(calls);
    }
  }
}

TEST_P(HttpCall, SaysThatNothingTookTheConnection) {
  const test::LoopbackPort closed;
  const HttpClient client(endpoint_at(closed));
  run([&] {
    EXPECT_EQ(why_no_reply(client), Why::unreachable);
    EXPECT_EQ(test::error_of([&] { client.send("GET", "/"); }),
              fmt::format("502 connect_exception: cannot read from [{}]: Connection refused", closed.authority()));
  });
}

TEST_P(HttpCall, GivesUpOnAHandshakeAndThenOnConnecting) {
  // It never accepts, and the system queues one connection for it.
  const test::LoopbackPort busy;
  ::listen(busy.socket(), 0);
  HttpEndpoint endpoint = tls_endpoint_at(busy, SelfSigned("IP:127.0.0.1").trusted());
  endpoint.connect_timeout = 500ms;
  endpoint.stall_timeout = 24h;
  const HttpClient client(endpoint);
  run([&] {
    EXPECT_EQ(why_no_reply(client), Why::interrupted);
    EXPECT_EQ(why_no_reply(client), Why::unreachable);
  });
}

TEST_P(HttpCall, GivesUpOnAServerThatStalls) {
  const MockHttpServer silent(stay_silent);
  const MockHttpServer halting(
      [](MockPeer& peer, const std::string&) { return peer.write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"); });
  const test::LoopbackPort deaf;
  ::listen(deaf.socket(), 1);
  const std::string body(16 << 20, 'x');
  for (HttpEndpoint endpoint : {endpoint_at(silent), endpoint_at(halting), endpoint_at(deaf)}) {
    endpoint.connect_timeout = std::chrono::nanoseconds::max();
    endpoint.stall_timeout = 30ms;
    run([&] {
      EXPECT_THAT(test::error_of([&] { HttpClient(endpoint).send("POST", "/", body); }), HasSubstr("timed out"));
    });
  }
}

TEST_P(HttpCall, RefusesAReplyPastTheLimit) {
  const MockHttpServer announcing(echo_body);
  const MockHttpServer endless([](MockPeer& peer, const std::string&) {
    for (bool open = peer.write("HTTP/1.0 200 OK\r\n\r\n"); open;) open = peer.write(std::string(100, 'x'));
    return false;
  });
  const auto outcome = [](const MockHttpServer& server, std::size_t size) {
    HttpEndpoint endpoint = endpoint_at(server);
    endpoint.most_reply_bytes = 1024;
    return test::error_of([&] { HttpClient(endpoint).send("POST", "/", std::string(size, 'x')); });
  };
  run([&] {
    EXPECT_EQ(outcome(announcing, 1024), "no error");
    EXPECT_THAT(outcome(announcing, 1025), HasSubstr("larger than 1kb"));
    EXPECT_THAT(outcome(endless, 0), HasSubstr("larger than 1kb"));
  });
}

TEST_P(HttpCall, RefusesAHeadWithoutEnd) {
  const MockHttpServer server([](MockPeer& peer, const std::string&) {
    for (bool open = peer.write("HTTP/1.1 200 OK\r\n"); open;) open = peer.write("X-More: and more\r\n");
    return false;
  });
  run([&] { EXPECT_EQ(why_no_reply(HttpClient(endpoint_at(server))), Why::interrupted); });
}

TEST(HttpClient, FollowsNoRedirectAndUsesNoProxy) {
  const MockHttpServer other(echo_body);
  const MockHttpServer server(
      say_and_hang_up(fmt::format("HTTP/1.1 307 Go\r\nLocation: {}/\r\nContent-Length: 0\r\n\r\n", other.url())));
  for (const char* name : {"http_proxy", "all_proxy"}) ::setenv(name, other.url().c_str(), 1);
  for (const char* name : {"no_proxy", "NO_PROXY"}) ::unsetenv(name);
  const absl::Cleanup restore = [] {
    for (const char* name : {"http_proxy", "all_proxy"}) ::unsetenv(name);
  };
  EXPECT_EQ(HttpClient(endpoint_at(server)).send("GET", "/").status, 307);
  EXPECT_EQ(other.connection_count(), 0U);
}

TEST(HttpClient, TheCertificateMustBeTrustedAndNameTheHost) {
  const SelfSigned right("IP:127.0.0.1");
  const SelfSigned misnamed("DNS:other.invalid");
  const MockHttpServer server(echo_body, right.shown());
  const MockHttpServer misnamed_server(echo_body, misnamed.shown());
  const HttpClient trusting(tls_endpoint_at(server, right.trusted()));
  EXPECT_EQ(why_no_reply(trusting), std::nullopt);
  EXPECT_EQ(why_no_reply(HttpClient(tls_endpoint_at(server, misnamed.trusted()))), Why::untrusted);
  EXPECT_EQ(why_no_reply(HttpClient(tls_endpoint_at(server, nullptr))), Why::untrusted);
  EXPECT_EQ(why_no_reply(HttpClient(tls_endpoint_at(misnamed_server, misnamed.trusted()))), Why::untrusted);
  EXPECT_EQ(server.requests().size(), 1U);
  EXPECT_THAT(misnamed_server.requests(), testing::IsEmpty());
}

TEST(HttpClient, ShowsItsCertificateToAServerThatDemandsOne) {
  const SelfSigned certificate("IP:127.0.0.1");
  const std::shared_ptr<SSL_CTX> demanding = certificate.shown();
  SSL_CTX_set_verify(demanding.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  const MockHttpServer server(echo_body, demanding);
  EXPECT_EQ(why_no_reply(HttpClient(tls_endpoint_at(server, certificate.shown()))), std::nullopt);
  EXPECT_EQ(why_no_reply(HttpClient(tls_endpoint_at(server, certificate.trusted()))), Why::interrupted);
}

TEST(HttpClient, JobsWaitWithoutAThreadAndACancelClosesTheirConnections) {
  constexpr std::size_t jobs = 20;
  MockHttpServer server(stay_silent);
  HttpEndpoint endpoint = endpoint_at(server);
  endpoint.stall_timeout = std::chrono::nanoseconds::max();
  const HttpClient client(endpoint);
  std::promise<std::optional<Error>> ended;
  Runtime runtime({.loops = 1});
  const auto body = [&] {
    const this_job::Cancellable cancellable;
    all_at_once(std::vector<std::function<void()>>(jobs, [&] { client.send("GET", "/"); }));
  };
  const JobHandle job =
      start_job(runtime, body, [&](std::optional<Error> error) { ended.set_value(std::move(error)); });
  server.await_requests(jobs);
  job.cancel("enough");
  EXPECT_TRUE(ended.get_future().get().value().is(task_cancelled));
  server.await_ended(jobs);
}

TEST(HttpClient, CallersAtOnceEachGetTheirOwnReplies) {
  constexpr std::size_t callers = 8;
  const MockHttpServer server(echo_body);
  const HttpClient client(endpoint_at(server));
  std::vector<std::function<void()>> bodies;
  bodies.reserve(callers);
  for (std::size_t caller = 0; caller < callers; ++caller) {
    bodies.emplace_back([&client, caller] {
      for (int call = 0; call < 100; ++call) {
        const std::string body = fmt::format("{} {}", caller, call);
        EXPECT_EQ(client.send("POST", "/", body).body, body);
      }
    });
  }
  Runtime runtime({.loops = 3});
  run_job(runtime, [&] { all_at_once(bodies); });
  EXPECT_LE(server.connection_count(), callers);
}

TEST(HttpEndpoint, TakesOnlyPlainUrlsOfHttp) {
  const HttpEndpoint endpoint = HttpEndpoint::of_url("https://[::1]:9200/a/b/").value();
  EXPECT_EQ(std::tuple(endpoint.tls, endpoint.host, endpoint.authority, endpoint.path_prefix),
            std::tuple(true, "[::1]", "[::1]:9200", "/a/b"));
  EXPECT_FALSE(HttpEndpoint::of_url("http://name").value().has_port);
  for (const char* url : {"name:1", "ftp://name:1", "http://user@name:1", "http://name:65536", "http://name:1/?q",
                          "http://n%61me:1", "http://name:1/a b", "http://:1"}) {
    EXPECT_FALSE(HttpEndpoint::of_url(url).has_value()) << url;
  }
}

}  // namespace
}  // namespace troupe
