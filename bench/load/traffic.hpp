#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace troupe::bench {

using Clock = std::chrono::steady_clock;

struct Address {
  /// Takes http://host:port.
  static Address parse(const std::string& url);

  std::string host;
  std::string port;
};

struct Call {
  std::string method;
  std::string target;
  std::string body;
};

struct Reply {
  static constexpr int no_answer = 0;
  static constexpr int hung_up = -1;

  int status = no_answer;
  /// For `no_answer`, why.
  std::string body;
  Clock::duration latency{};
};

/// Requests to one server from one thread.
struct Traffic {
  /// Returns once every request that was due has its reply.
  void run(const Address& address) const;

  /// None ends the traffic early.
  std::function<std::optional<Call>()> next_call;
  std::function<void(Reply)> take_reply;
  Clock::duration duration = std::chrono::hours(24);
  /// While this says so, it goes on past the duration. May be empty.
  std::function<bool()> is_unfinished{};
  std::uint32_t connections = 1;
  /// With 0, each connection sends as soon as it has its reply. Otherwise requests are due this often each second,
  /// whatever the server does, and latency counts from then: time spent waiting for a connection is not left out.
  double rate = 0;
  /// How long a client waits before it closes its connection.
  Clock::duration patience = std::chrono::hours(1);
};

/// One request, whose reply must be JSON. Throws unless it succeeds.
Json call(const Address& address, Call request);

}  // namespace troupe::bench
