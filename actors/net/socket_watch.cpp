#include "actors/net/socket_watch.hpp"

#include <absl/cleanup/cleanup.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "actors/runtime/signal.hpp"
#include "base/fiber.hpp"

namespace troupe {
namespace {

std::vector<SocketWatch::Event> ready_sockets(int epoll, std::chrono::nanoseconds patience) {
  const auto millis =
      std::clamp<std::int64_t>(std::chrono::ceil<std::chrono::milliseconds>(patience).count(), 0, INT_MAX);
  std::array<epoll_event, 4> events{};
  const int count = ::epoll_wait(epoll, events.data(), events.size(), static_cast<int>(millis));
  std::vector<SocketWatch::Event> ready;
  for (int i = 0; i < count; ++i) {
    const auto has = [&](std::uint32_t flag) { return (events[i].events & (flag | EPOLLERR | EPOLLHUP)) != 0; };
    ready.push_back({.socket = events[i].data.fd, .readable = has(EPOLLIN), .writable = has(EPOLLOUT)});
  }
  return ready;
}

/// Suspends the job while one of the node's event loops watches the descriptor.
void await_readable(int descriptor, Deadline deadline) {
  using boost::asio::posix::stream_descriptor;
  stream_descriptor watched(this_job::runtime().loop(0), descriptor);
  const absl::Cleanup leave_open = [&] { watched.release(); };
  // The handler runs even if the job has gone by then.
  const auto readable = std::make_shared<Signal>();
  watched.async_wait(stream_descriptor::wait_read, [readable](boost::system::error_code) { readable->notify(); });
  readable->wait_past(0, deadline);
}

}  // namespace

SocketWatch::SocketWatch() : epoll_(::epoll_create1(EPOLL_CLOEXEC)) {
  if (epoll_ < 0) throw io_error("cannot watch sockets: {}", std::strerror(errno));
}

SocketWatch::~SocketWatch() { ::close(epoll_); }

bool SocketWatch::watch(const Event& wanted) const noexcept {
  ::epoll_ctl(epoll_, EPOLL_CTL_DEL, wanted.socket, nullptr);
  epoll_event event{.events = (wanted.readable ? EPOLLIN : 0U) | (wanted.writable ? EPOLLOUT : 0U),
                    .data = {.fd = wanted.socket}};
  return event.events == 0 || ::epoll_ctl(epoll_, EPOLL_CTL_ADD, wanted.socket, &event) == 0;
}

std::vector<SocketWatch::Event> SocketWatch::wait(Deadline deadline) const {
  if (Fiber::current() == nullptr) return ready_sockets(epoll_, deadline - Deadline::clock::now());
  checkpoint();
  if (std::vector<Event> ready = ready_sockets(epoll_, {}); !ready.empty()) return ready;
  // An epoll descriptor is readable while any of its sockets is ready.
  await_readable(epoll_, deadline);
  return ready_sockets(epoll_, {});
}

}  // namespace troupe
