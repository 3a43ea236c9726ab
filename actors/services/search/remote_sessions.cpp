#include "actors/services/search/remote_sessions.hpp"

#include "actors/net/on_behalf.hpp"
#include "actors/services/search/reader_sessions.hpp"
#include "base/msgpack.hpp"

namespace troupe {
namespace {

using OptionalNanos = std::optional<std::int64_t>;

OptionalNanos nanos_of(std::optional<std::chrono::nanoseconds> time) {
  return time ? OptionalNanos(time->count()) : std::nullopt;
}

std::optional<std::chrono::nanoseconds> time_of(OptionalNanos nanos) {
  return nanos ? std::optional(std::chrono::nanoseconds(*nanos)) : std::nullopt;
}

/// A search of a point in time, which names no indices.
struct PassedSearch {
  Json body;
  SearchOptions options;
  OptionalNanos cancel_after;
  TROUPE_FIELDS(body, cancel_after, options.global_statistics, options.bounds, options.typed_keys,
                options.total_as_number, options.allow_partial_results, options.request_cache,
                options.max_concurrent_shard_requests, options.pre_filter_shard_size, options.batched_reduce_size)
};

struct SessionCall {
  bool scroll = false;
  std::string id;
  OptionalNanos keep_alive;
  TROUPE_FIELDS(scroll, id, keep_alive)
};

struct ListedPoint {
  PointInTime point;
  std::int64_t keep_alive = 0;
  TROUPE_FIELDS(point.id, point.creation_millis, point.shard_count, keep_alive)
};

std::size_t close_own_session(const Node& node, bool scroll, const std::string& id) {
  return scroll ? node.searches().close_scroll(id) : node.searches().close_point_in_time(id);
}

/// The replies of the other nodes that answer.
std::vector<std::string> ask_other_nodes(const Node& node, const std::string& procedure, const std::string& request) {
  const ClusterStatePtr state = node.state();
  std::vector<Peers::Call> calls;
  for (const auto& [id, member] : state->members) {
    if (id != node.id()) calls.push_back(call_on_behalf(id, procedure, request));
  }
  std::vector<std::string> replies;
  if (calls.empty()) return replies;
  for (Result<std::string>& reply : node.peers()->call_all(std::move(calls))) {
    if (reply.ok()) replies.push_back(std::move(reply.value));
  }
  return replies;
}

}  // namespace

void serve_remote_sessions(Node& node) {
  const auto serve = [&node](const std::string& procedure, const Peers::Handler& handler) {
    serve_on_behalf(*node.peers(), procedure, handler);
  };
  serve("sessions/search", [&node](std::string_view request) {
    const this_job::Cancellable with_its_caller;
    auto passed = unpack<PassedSearch>(request);
    passed.options.cancel_after = time_of(passed.cancel_after);
    return pack(node.searches().search({.body = std::move(passed.body), .options = passed.options}));
  });
  serve("sessions/scroll", [&node](std::string_view request) {
    const this_job::Cancellable with_its_caller;
    const auto call = unpack<SessionCall>(request);
    return pack(node.searches().scroll(call.id, time_of(call.keep_alive)));
  });
  serve("sessions/close", [&node](std::string_view request) {
    const auto call = unpack<SessionCall>(request);
    return pack(close_own_session(node, call.scroll, call.id));
  });
  serve("sessions/list", [&node](std::string_view /*request*/) {
    std::vector<ListedPoint> listed;
    for (const PointInTime& point : node.searches().points_in_time())
      listed.push_back({point, point.keep_alive.count()});
    return pack(listed);
  });
}

std::string remote_session_owner(const Node& node, const std::string& id) {
  if (node.peers() == nullptr) return {};
  const std::string owner = ReaderSessions::owner_of(id);
  return owner != node.id() && node.state()->members.contains(owner) ? owner : std::string();
}

SearchResult search_remotely(Node& node, const std::string& owner, const Search& search) {
  const PassedSearch passed{search.body, search.options, nanos_of(search.options.cancel_after)};
  return unpack<SearchResult>(node.peers()->call(call_on_behalf(owner, "sessions/search", pack(passed))));
}

SearchResult scroll_remotely_owned(Node& node, const std::string& owner, const std::string& id,
                                   std::optional<std::chrono::nanoseconds> keep_alive) {
  return unpack<SearchResult>(
      node.peers()->call(call_on_behalf(owner, "sessions/scroll", pack(SessionCall{true, id, nanos_of(keep_alive)}))));
}

std::size_t close_session_anywhere(Node& node, bool scroll, const std::string& id) {
  std::size_t closed = close_own_session(node, scroll, id);
  if (id != "_all" && remote_session_owner(node, id).empty()) return closed;
  for (const std::string& reply : ask_other_nodes(node, "sessions/close", pack(SessionCall{scroll, id})))
    closed += unpack<std::size_t>(reply);
  return closed;
}

std::vector<PointInTime> all_points_in_time(Node& node) {
  std::vector<PointInTime> points = node.searches().points_in_time();
  for (const std::string& reply : ask_other_nodes(node, "sessions/list", {})) {
    for (ListedPoint& listed : unpack<std::vector<ListedPoint>>(reply)) {
      points.emplace_back(std::move(listed.point)).keep_alive = std::chrono::nanoseconds(listed.keep_alive);
    }
  }
  return points;
}

}  // namespace troupe
